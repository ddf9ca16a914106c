format: 1
agent:
  slug: campus
  name: Wrenfield University Student Office
  mode: verified_only
qa:
- key: t-ud
  questions:
  - What is the tuition for domestic undergraduates?
  - How much do home undergraduates pay a year?
  answer: Domestic undergraduates pay $8,400 a year.
- key: t-ui
  questions:
  - What are the fees for international undergraduates?
  - Overseas undergraduate tuition
  answer: International undergraduates pay $21,500 a year.
- key: t-pd
  questions:
  - How much is tuition for a domestic master's student?
  answer: Domestic master's students pay $11,200 a year.
- key: due-a
  questions:
  - When is autumn tuition due?
  - Deadline to pay fees for the autumn semester
  answer: Autumn tuition is due on 30 September.
- key: due-s
  questions:
  - By what date must I pay spring tuition?
  answer: Spring tuition is due on 31 January.
- key: inst
  questions:
  - Can I pay tuition in 3 instalments?
  - Is there a 3-payment plan for fees?
  answer: Yes, choose the three-instalment plan in the finance portal.
- key: ap-u
  questions:
  - What is the application deadline for undergraduates?
  - When do bachelor's applications close?
  answer: Undergraduate applications close on 15 January.
- key: ap-p
  questions:
  - When must PhD applications be in?
  - Doctoral application closing date
  answer: PhD applications close on 1 March.
- key: defer
  questions:
  - How do I defer my offer?
  - Can I postpone my start by a year?
  - I want a gap year before starting
  answer: Submit the deferral form in the applicant portal to start a year later.
- key: accept
  questions:
  - How do I accept my offer?
  answer: Sign the acceptance letter and upload it to the applicant portal.
- key: add
  questions:
  - What is the last day to add a course?
  - How late can I join a class?
  answer: You can add courses until Friday of week two.
- key: drop
  questions:
  - What is the deadline to drop a course?
  - Until when can I quit a class?
  answer: You can drop courses until Friday of week six.
- key: cr-f
  questions:
  - How many credits can a full-time student take per semester?
  - Maximum full-time semester load
  answer: Full-time students may take up to 36 credits a semester.
- key: cr-p
  questions:
  - What is the semester credit limit for part-time students?
  answer: Part-time students may take up to 18 credits a semester.
- key: pt
  questions:
  - How do I switch from full-time to part-time?
  - I want to go part-time
  answer: Ask your adviser to sign a reduced load request.
- key: tr-in
  questions:
  - How do I transfer credits from another university to Wrenfield?
  answer: Send your transcript and syllabuses to the Credit Office.
- key: leave
  questions:
  - How do I apply for a leave of absence?
  - Can I take a break from my studies?
  - Pausing my degree
  - Steps to interrupt my studies
  answer: Submit a leave request to your faculty office.
- key: ex2
  questions:
  - How do I get a 2-day extension on an assignment?
  answer: Self-certify on the course page before the deadline.
- key: ex14
  questions:
  - Who approves a 14-day extension?
  - Who do I ask for 14 more days on coursework?
  answer: The programme director approves 14-day extensions.
- key: late
  questions:
  - What is the penalty for submitting an assignment late?
  - How many marks do I lose for late coursework?
  answer: You lose five marks for each day late.
- key: ps-u
  questions:
  - What is the pass mark for undergraduates?
  answer: Undergraduates pass at 40%.
- key: ps-m
  questions:
  - What mark do master's students need to pass?
  - Master's pass threshold
  answer: Master's students pass at 50%.
- key: resit
  questions:
  - How much does it cost to resit an exam?
  - Exam retake fee
  answer: A resit costs $55.
- key: resit-d
  questions:
  - When are the resit exams held?
  answer: Resits take place in the second week of August.
- key: sick
  questions:
  - What do I do if I miss an exam because I am ill?
  - I was sick on exam day
  answer: Send a doctor's note to the Exams Office within five days.
- key: calc
  questions:
  - Which calculators are allowed in exams?
  answer: Any calculator with an Exams Office approval sticker is allowed.
- key: appeal
  questions:
  - How do I appeal a grade?
  - I think my mark is wrong
  - Challenging a result
  answer: File the appeal form with the Registry within 20 days of the result.
- key: tc-s
  questions:
  - How do current students order a transcript?
  answer: Current students order transcripts under My Records.
- key: tc-a
  questions:
  - How can alumni get a transcript?
  - I've graduated and need my transcript
  answer: Alumni email the Registry with photo ID.
- key: proof
  questions:
  - How do I get proof of enrolment?
  - I need a letter confirming I am a student
  answer: Download an enrolment letter from the student portal.
- key: card
  questions:
  - How much is a replacement student card?
  - What do I pay if I lose my student ID?
  answer: A replacement card costs $15.
- key: addr
  questions:
  - How do I update my address?
  answer: Edit it under Personal details in the student portal.
- key: h1
  questions:
  - Are first-year students guaranteed housing?
  - Do freshers always get a room on campus?
  answer: Yes, first-years who apply by 1 July are guaranteed a room.
- key: r-a
  questions:
  - How much is the weekly rent in Alder Hall?
  answer: Alder Hall costs $165 a week.
- key: r-b
  questions:
  - What does a room in Birch Court cost per week?
  - Birch Court rent
  answer: Birch Court costs $210 a week.
- key: in
  questions:
  - When can I move into halls?
  - Residence move-in date
  answer: Move-in starts on 12 September.
- key: guest
  questions:
  - Can a guest stay in my room for 2 nights?
  answer: Yes, sign them in at reception for a two-night stay.
- key: lb-u
  questions:
  - How many library books can undergraduates borrow?
  answer: Undergraduates may borrow 15 books at a time.
- key: lb-p
  questions:
  - What is the library loan limit for PhD students?
  - How many books may a doctoral student have out?
  answer: PhD students may borrow 40 books at a time.
- key: lh-w
  questions:
  - What are the library hours on weekdays?
  answer: The library opens from 8 am to midnight on weekdays.
- key: lh-s
  questions:
  - When is the library open on Sundays?
  - Sunday library times
  answer: The library opens from noon to 6 pm on Sundays.
- key: pk-s
  questions:
  - How much is a student parking permit?
  answer: A student permit costs $120 a year.
- key: pk-f
  questions:
  - What do staff pay for a parking permit?
  - Staff parking price
  answer: A staff permit costs $300 a year.
- key: work
  questions:
  - How many hours can international students work during term?
  - Term-time work limit on a student visa
  answer: Up to 20 hours a week during term.
- key: eng
  questions:
  - What English score do international undergraduates need?
  answer: An overall band score of 6.5.
- key: merit
  questions:
  - What grade average do I need for the merit scholarship?
  - Merit scholarship minimum grades
  answer: You need an average of at least 75%.
- key: hard
  questions:
  - How do I apply for the hardship fund?
  - I can't afford my living costs, can the university help?
  answer: Send the hardship form and recent bank statements to Student Support.
- key: abroad
  questions:
  - Can second-year students study abroad?
  answer: Yes, second-years can spend one semester at a partner university.
- key: couns
  questions:
  - How do I book a counselling appointment?
  - I'd like to see a counsellor
  - Where can I arrange mental health support?
  answer: Book through the Wellbeing page or at the Wellbeing desk.
- key: dis
  questions:
  - How do students with dyslexia get extra exam time?
  answer: Take your diagnostic report to the Accessibility Office.
- key: gg
  questions:
  - How many guests can I bring to graduation?
  - Graduation ticket allowance
  answer: Each graduate may bring three guests.
- key: gown
  questions:
  - Where do I collect my graduation gown?
  answer: Collect it from the Old Gym.
- key: hp
  questions:
  - How do I opt out of the student health plan?
  - Waiving the university health insurance
  answer: Upload proof of other cover to the waiver page.
- key: th-m
  questions:
  - What is the word limit for a master's thesis?
  answer: A master's thesis may be up to 20,000 words.
- key: th-p
  questions:
  - How long can a PhD thesis be?
  - Doctoral dissertation maximum length
  answer: A PhD thesis may be up to 80,000 words.
