format: 1
agent:
  slug: software
  name: Quillmere sales and support
  mode: verified_only
qa:
- key: ps
  questions:
  - How much does the Starter plan cost?
  - Starter price per user
  answer: Starter is $9 per user per month.
- key: pt
  questions:
  - What is the price of the Team plan?
  answer: Team is $19 per user per month.
- key: pb
  questions:
  - What do you charge for Business?
  - Business plan pricing
  - How much is a Business seat?
  answer: Business is $34 per user per month.
- key: ss
  questions:
  - How much storage comes with Starter?
  answer: Starter includes 20 GB of storage.
- key: st
  questions:
  - What is the storage limit on the Team plan?
  - How much file space does Team have?
  answer: Team includes 250 GB of storage.
- key: us
  questions:
  - How many users can I have on Starter?
  answer: Starter allows up to 10 users.
- key: ut
  questions:
  - What is the maximum number of seats on Team?
  answer: Team allows up to 150 seats.
- key: at
  questions:
  - What is the API rate limit on Team?
  answer: Team allows 300 API requests a minute.
- key: ab
  questions:
  - How many API calls per minute does Business allow?
  - Business API throttling
  answer: Business allows 1,200 API requests a minute.
- key: sso
  questions:
  - Does the Business plan include single sign-on?
  - Is SSO available on Business?
  answer: Yes, Business includes single sign-on.
- key: ssot
  questions:
  - Can Team customers use single sign-on?
  answer: No, single sign-on is not part of Team.
- key: sla
  questions:
  - What uptime do you guarantee on Enterprise?
  - Enterprise uptime SLA
  answer: Enterprise has a 99.95% uptime guarantee.
- key: slab
  questions:
  - What is the availability commitment for Business?
  answer: Business has a 99.9% availability commitment.
- key: e4
  questions:
  - When does support for version 4.2 end?
  - Version 4.2 end of life
  answer: Support for 4.2 ends on 30 June 2027.
- key: e5
  questions:
  - How long will version 5.0 be supported?
  answer: Version 5.0 is supported until 31 March 2029.
- key: up
  questions:
  - How do I upgrade from version 4.2 to 5.0?
  answer: Back up the server, then run the 5.0 installer and choose Upgrade from 4.2.
- key: ram
  questions:
  - How much RAM does version 5.0 need?
  - Memory requirements for server 5.0
  answer: Version 5.0 needs 16 GB of RAM.
- key: eu
  questions:
  - Where is data hosted for EU customers?
  - Which data centre serves the EU region?
  answer: EU customer data is hosted in Frankfurt.
- key: au
  questions:
  - Where do you store Australian customers' data?
  answer: Australian customer data is stored in Sydney.
- key: ca
  questions:
  - Which city is the Canada region in?
  answer: The Canada region is in Montreal.
- key: soc
  questions:
  - Do you have a SOC 2 report?
  - Are you SOC 2 audited?
  answer: Yes, we hold a SOC 2 report; request it in the Trust Portal.
- key: iso
  questions:
  - Is Quillmere ISO 27001 certified?
  answer: Yes, Quillmere is certified to ISO 27001.
- key: hip
  questions:
  - Will you sign a HIPAA business associate agreement?
  answer: Yes, we sign HIPAA business associate agreements on request.
- key: rest
  questions:
  - Is data encrypted at rest?
  answer: Yes, stored data is encrypted with AES-256.
- key: tran
  questions:
  - Is data encrypted in transit?
  answer: Yes, all traffic uses TLS 1.3.
- key: 'on'
  questions:
  - How do I turn on two-factor authentication?
  - Enable 2FA
  answer: Open Profile > Security, choose Add authenticator and scan the code.
- key: 'off'
  questions:
  - How do I turn off two-factor authentication?
  answer: Ask a workspace admin to remove the authenticator from your profile.
- key: add
  questions:
  - How do I add a user to my workspace?
  - Invite a colleague
  answer: Open Admin > People, choose Invite and enter their email.
- key: rem
  questions:
  - How do I remove a user from my workspace?
  answer: Select the person under Admin > People and choose Remove.
- key: imp
  questions:
  - Can I import contacts from Brindle CRM into Quillmere?
  answer: Yes, use Settings > Import > Brindle CRM.
- key: exp
  questions:
  - How do I export invoices from Quillmere to Tallyfox?
  answer: Select the invoices and choose Send to Tallyfox.
- key: m2a
  questions:
  - How do I switch from monthly to annual billing?
  answer: Choose Pay yearly under Billing; the change is immediate.
- key: a2m
  questions:
  - Can I move from annual billing to monthly?
  answer: Yes, at renewal. Email the billing team to schedule it.
- key: np
  questions:
  - Is there a discount for nonprofits?
  - Charity pricing
  answer: Registered nonprofits get 40% off.
- key: edu
  questions:
  - What discount do universities get?
  answer: Universities get 50% off.
- key: c24
  questions:
  - What is the discount on a 24-month contract?
  answer: A 24-month contract earns 15% off.
- key: c36
  questions:
  - How much do we save by committing for 36 months?
  answer: A 36-month commitment earns 22% off.
- key: v500
  questions:
  - Is there a volume discount for 500 seats?
  answer: An order of 500 seats earns 12% off.
- key: trial
  questions:
  - How long is the free trial?
  - Free trial length
  - How many days can I try it for free?
  answer: The free trial lasts 21 days.
- key: card
  questions:
  - Do I need a credit card to start a trial?
  answer: No card is needed to start a trial.
- key: can
  questions:
  - How do I cancel my subscription?
  - I want to end our subscription
  answer: Open Billing and choose Cancel subscription.
- key: ret
  questions:
  - How long do you keep our data after cancellation?
  answer: We keep it for 60 days after cancellation.
- key: bak
  questions:
  - How often are backups taken?
  answer: Backups are taken every six hours.
- key: log
  questions:
  - How long are audit logs retained?
  answer: Audit logs are kept for 400 days.
- key: p1
  questions:
  - What is the response time for a P1 ticket?
  answer: We respond to P1 tickets within 30 minutes.
- key: p3
  questions:
  - How quickly do you reply to a P3 ticket?
  answer: We reply to P3 tickets within two business days.
- key: x1
  questions:
  - What does error QM-401 mean?
  answer: QM-401 means your session has expired. Sign in again.
- key: x2
  questions:
  - How do I fix error QM-413?
  - Getting QM-413
  answer: QM-413 means the file is too large. Compress it and retry.
- key: ios
  questions:
  - Does the iPhone app work offline?
  answer: Yes, the iPhone app works offline.
- key: and
  questions:
  - Can I use the Android app without a connection?
  answer: No, the Android app needs a connection.
- key: pw
  questions:
  - How do I reset my password?
  - Forgot password
  answer: Choose Forgot password on the sign-in page and follow the emailed link.
- key: inv
  questions:
  - Where can I download my invoices?
  answer: Your invoices are under Billing > History.
- key: file
  questions:
  - What is the maximum file upload size?
  answer: Each file can be up to 2 GB.
- key: hrs
  questions:
  - What hours is phone support open?
  answer: Phone support is open 8:00 to 18:00 UTC.
- key: gst
  questions:
  - Can guests edit projects?
  answer: No, guests cannot edit projects.
