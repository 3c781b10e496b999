name: Commercial contracts, due diligence
instructions: Answer from the contract and its schedules. Do not assume what the law would imply.
fields:
  - id: assignment
    title: Consent to assignment
    claim: A party needs the other's consent to assign the contract.
    search_terms: [assign, transfer, consent, successors, novate]
  - id: change-of-control
    title: Change of control
    claim: A party may terminate if the other undergoes a change of control.
    search_terms: [change of control, merger, acquisition, voting, ownership]
  - id: convenience
    title: Termination for convenience
    claim: A party may terminate the contract without cause.
    search_terms: [convenience, without cause, any reason, terminate]
  - id: renewal
    title: Automatic renewal
    claim: The contract renews automatically.
    search_terms: [renew, renewal, successive, extend, initial term]
  - id: liability-cap
    title: Cap on liability
    claim: A party's liability is limited to a maximum amount.
    search_terms: [liability, aggregate, exceed, limited to, cap]
  - id: exclusivity
    title: Exclusivity
    claim: A party may not deal with the other's competitors.
    search_terms: [exclusive, compete, competitor, sole]
  - id: effective-date
    title: Effective date
    question: On what date does the contract take effect?
    type: date
    search_terms: [effective, commence, dated, as of]
rules:
  - id: silence
    text: If the contract does not address a claim, the answer is insufficient, not contradicted.
    fields: [assignment, change-of-control, convenience, renewal, liability-cap, exclusivity]
    tags: [missingness]
    severity: high
    check: {when: none-stated, label: insufficient}
  - id: amendments
    text: Where an amendment and the original differ, the later one governs.
    tags: [chronology]
