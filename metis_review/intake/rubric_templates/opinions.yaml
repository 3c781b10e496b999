name: Appellate decisions
instructions: Answer about this court's own decision, not about the cases that it cites.
fields:
  - id: disposition
    title: Disposition
    question: What did the court do with the decision below?
    kind: outcome
    labels:
      affirmed: The decision below stands in full.
      reversed: It was reversed or vacated in full, with or without a remand.
      mixed: It was affirmed in part.
      dismissed: The appeal was dismissed without a ruling on its merits.
      not stated: The record does not say.
    abstention: not stated
    search_terms: [affirm, reverse, vacate, remand, dismiss]
  - id: remand
    title: Remand
    claim: The court sent the case back for further proceedings.
    kind: outcome
    search_terms: [remand, remit, further proceedings]
  - id: preserved
    title: Waiver or forfeiture
    claim: The court held that an argument was waived or forfeited.
    search_terms: [waived, forfeited, preserved, first time on appeal]
  - id: dissent
    title: Dissent
    claim: A judge dissented.
    search_terms: [dissent, dissenting, concur, unanimous]
  - id: decided
    title: Date of decision
    question: On what date was the decision issued?
    type: date
    search_terms: [decided, filed, entered]
rules:
  - id: allegations
    text: What a party argues, or a lower court found, is not this court's holding.
    tags: [attribution]
    severity: high
  - id: silence
    text: If the decision does not address a claim, the answer is insufficient, not contradicted.
    fields: [remand, preserved, dissent]
    tags: [missingness]
    severity: high
    check: {when: none-stated, label: insufficient}
