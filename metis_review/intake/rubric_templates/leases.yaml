name: Commercial leases
instructions: Answer from the lease and its riders. Where they differ, the rider governs.
fields:
  - id: subletting
    title: Subletting
    claim: The tenant needs the landlord's consent to sublet.
    search_terms: [sublet, sublease, underlet, assign, consent]
  - id: break
    title: Early termination
    claim: The tenant may end the lease before its term expires.
    search_terms: [break, early termination, terminate, surrender]
  - id: renewal
    title: Option to renew
    claim: The tenant has an option to renew the lease.
    search_terms: [option, renew, extend, further term]
  - id: structure
    title: Structural repairs
    claim: The landlord must repair the structure and the roof.
    search_terms: [repair, maintain, structural, roof, foundation]
  - id: deposit
    title: Security deposit
    question: How much is the security deposit?
    type: amount
    search_terms: [deposit, security]
  - id: expiry
    title: End of the term
    question: On what date does the term end?
    type: date
    search_terms: [term, expire, expiration, ending]
rules:
  - id: silence
    text: If the lease does not address a claim, the answer is insufficient, not contradicted.
    fields: [subletting, break, renewal, structure]
    tags: [missingness]
    severity: high
    check: {when: none-stated, label: insufficient}
