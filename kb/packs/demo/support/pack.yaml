# The demo also gives this agent the sales desk's product facts and documents.
format: 1
agent:
  slug: support
  name: Support desk
  description: Installation, faults and warranty for Tallowmere Energy, from approved answers and cited manuals.
  mode: grounded
  timezone: Australia/Sydney
  glossary:
    warranty: [guarantee]
    blackout: [power cut, grid outage]
    support desk: [help desk, hotline]

documents:
  - {key: installation-guide, file: docs/installation-guide.pdf, title: Installation guide}
  - {key: troubleshooting-guide, file: docs/troubleshooting-guide.pdf, title: Troubleshooting guide}
  - {key: support-handbook, file: docs/support-handbook.md, title: Support desk handbook, authority: reference}
  - key: service-bulletin
    file: docs/service-bulletin.pdf
    title: "Service bulletin 14: cooling fan bearings"
    groups: [support]
    sensitivity: confidential

qa:
  - key: emergency-shutdown
    questions: [How do I shut the system down in an emergency?, What is the emergency shutdown procedure?]
    answer: |-
      1. Turn off the grid breaker.
      2. Turn off the solar isolator.
      3. Turn off the battery isolator.

      If there is smoke, leave the building and call 000.
    evidence:
      document: troubleshooting-guide
      quote: turn off the grid breaker, then the solar isolator, then the battery isolator
  - key: support-hours
    questions: [When is the support desk open?, What are the support desk's opening hours?]
    answer: The support desk is open from 7 am to 7 pm, Sydney time, Monday to Friday. Safety calls are answered at any hour.
  - key: labour-payment
    questions: [How much is an installer paid for a warranty replacement?, Do we pay for labour on a warranty replacement?]
    answer: We pay the installer $$220 for each approved replacement visit.
    evidence: {document: warranty-terms, quote: Tallowmere pays the installer $$220 for each approved replacement visit}
