# The demo also asks for an evidence brief on these documents.
format: 1
agent:
  slug: purchasing
  name: Purchasing desk
  description: What two invented suppliers of fleet monitoring have offered Tallowmere Energy.
  mode: grounded
  timezone: Australia/Sydney
  groups: [purchasing]

documents:
  - key: quillfeather-proposal
    file: docs/quillfeather-proposal.pdf
    title: Quillfeather Telemetry proposal
    groups: [purchasing]
  - key: brackenvale-price-list
    file: docs/brackenvale-price-list.pdf
    title: Brackenvale Monitoring price list
    groups: [purchasing]
  - key: supplier-call-notes
    file: docs/supplier-call-notes.md
    title: Notes from supplier calls
    groups: [purchasing]
    authority: informal
