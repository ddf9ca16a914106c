format: 1
agent:
  slug: charity
  name: Fundraising
  mode: verified_only
sources:
- key: crm
  url: sqlite:///charity.sqlite
  tables:
    Gifts:
      description: One row per donation.
      row_filter:
        column: Office
        attribute: offices
      columns:
        GiftDate: {}
        Office: {}
        Donor:
          synonyms:
          - supporter
        Appeal:
          synonyms:
          - campaign
        Amount:
          description: Amount given, in pounds
          synonyms:
          - income
        PayMethod:
          description: Payment method
          values:
            DD:
            - direct debit
            CHQ:
            - cheque
    Shifts:
      columns:
        ShiftDate: {}
        Volunteer: {}
        Activity: {}
        Office: {}
        Hrs:
          description: Hours worked
    Grants:
      columns:
        Ref: {}
        DecidedOn: {}
        Programme: {}
        Outcome: {}
        Requested: {}
templates:
- key: donations
  source: crm
  questions:
  - How much did we raise last month?
  - Donation income by appeal in 2025
  - How many gifts came in by card in Leeds?
  sql: SELECT Appeal, Office, COUNT(*) AS Gifts, ROUND(SUM(Amount), 2) AS Income FROM Gifts WHERE Appeal
    IN (:appeal) AND PayMethod IN (:method) AND Office IN (:office) AND GiftDate >= :period_start AND
    GiftDate < :period_end GROUP BY Appeal, Office
  parameters:
    appeal:
      type: value
      column: Gifts.Appeal
      optional: true
    method:
      type: value
      column: Gifts.PayMethod
      optional: true
    office:
      type: value
      column: Gifts.Office
      optional: true
    period:
      type: period
      optional: true
  droppable:
  - Appeal
  - Office
  - Gifts
  - Income
- key: average-gift
  source: crm
  questions:
  - What is the average gift?
  - Average donation by payment method last year
  sql: SELECT PayMethod, ROUND(AVG(Amount), 2) AS AverageGift FROM Gifts WHERE Appeal = :appeal AND GiftDate
    >= :period_start AND GiftDate < :period_end GROUP BY PayMethod
  parameters:
    appeal:
      type: value
      column: Gifts.Appeal
      optional: true
    period:
      type: period
      optional: true
  droppable:
  - PayMethod
- key: top-donors
  source: crm
  questions:
  - Who are our top 5 donors?
  - Which donors gave the most to Flood Relief in 2025?
  sql: SELECT Donor, ROUND(SUM(Amount), 2) AS Given FROM Gifts WHERE Appeal = :appeal AND GiftDate >=
    :period_start AND GiftDate < :period_end GROUP BY Donor ORDER BY SUM(Amount) DESC LIMIT :n
  parameters:
    appeal:
      type: value
      column: Gifts.Appeal
      optional: true
    period:
      type: period
      optional: true
    n:
      type: integer
      default: 5
      min: 1
      max: 50
- key: hours
  source: crm
  questions:
  - How many hours did volunteers put in last quarter?
  - Volunteer hours by activity in 2025
  sql: SELECT Activity, SUM(Hrs) AS Hours FROM Shifts WHERE Activity IN (:activity) AND ShiftDate >= :period_start
    AND ShiftDate < :period_end GROUP BY Activity
  parameters:
    activity:
      type: value
      column: Shifts.Activity
      optional: true
    period:
      type: period
  droppable:
  - Activity
- key: approved-grants
  source: crm
  questions:
  - How many grants were approved in 2025?
  - Approved grants by programme
  sql: SELECT Programme, COUNT(*) AS Grants FROM Grants WHERE Outcome = 'approved' AND Programme = :programme
    AND DecidedOn >= :period_start AND DecidedOn < :period_end GROUP BY Programme
  parameters:
    programme:
      type: value
      column: Grants.Programme
      optional: true
    period:
      type: period
      optional: true
  droppable:
  - Programme
- key: big-gifts
  source: crm
  questions:
  - List gifts of at least 800
  sql: SELECT GiftDate, Donor, Amount FROM Gifts WHERE Amount >= :least AND GiftDate >= :period_start
    AND GiftDate < :period_end ORDER BY Amount DESC
  parameters:
    period:
      type: period
      optional: true
    least:
      type: number
