name: Confidentiality agreements
instructions: Answer from the agreement alone. Read definitions and exceptions before you decide.
fields:
  - id: mutual
    title: Mutual duties
    claim: Both parties must keep the other's information confidential.
    search_terms: [each party, mutual, either party, disclosing party, receiving party]
  - id: advisers
    title: Sharing with advisers
    claim: The recipient may share confidential information with its professional advisers.
    search_terms: [advisers, advisors, counsel, accountants, representatives, need to know]
  - id: compelled-disclosure
    title: Notice of compelled disclosure
    claim: The recipient must give notice before a disclosure that the law compels.
    search_terms: [required by law, subpoena, court order, protective order, notify]
  - id: return
    title: Return or destruction
    claim: The recipient must return or destroy the confidential information.
    search_terms: [return, destroy, delete, certify, copies]
  - id: survival
    title: Duties after the end
    claim: The duty of confidence continues after the agreement ends.
    search_terms: [survive, termination, expiration, years, perpetual]
  - id: no-hire
    title: Ban on soliciting staff
    claim: A party may not solicit the other's employees.
    search_terms: [solicit, hire, employ, induce]
rules:
  - id: silence
    text: If the agreement does not address the point, the answer is insufficient, not contradicted.
    tags: [missingness]
    severity: high
    check: {when: none-stated, label: insufficient}
  - id: exceptions
    text: A clause is read together with its exceptions and conditions, wherever they stand.
    tags: [negation]
    severity: high
