format: 1
agent:
  slug: hotels
  name: Hotel group
  mode: verified_only
  timezone: Europe/Vienna
sources:
- key: pms
  url: sqlite:///hotels.sqlite
  tables:
    hotel:
      row_filter:
        column: rgn
        attribute: regions
      columns:
        id: {}
        city: {}
        hotel_nm:
          description: Hotel name
          synonyms:
          - property
        rgn:
          description: Region
    guest:
      columns:
        id: {}
        full_name: {}
        tier:
          description: Loyalty tier
    booking:
      description: One row for each reservation.
      columns:
        id: {}
        hotel_id: {}
        guest_id: {}
        chk_in: {}
        nights: {}
        room_type: {}
        status: {}
        amt:
          description: Room revenue in euros
          synonyms:
          - sales
          - takings
        chnl:
          description: Booking channel
          values:
            WEB:
            - website
            - online
            OTA:
            - travel agents
            TEL:
            - phone
            CORP:
            - corporate
    review:
      columns:
        id: {}
        hotel_id: {}
        posted_on: {}
        score:
          synonyms:
          - rating
    work_order:
      description: Maintenance jobs.
      columns:
        id: {}
        hotel_id: {}
        opened_on: {}
        trade: {}
        cost: {}
        state: {}
templates:
- key: room-revenue
  source: pms
  questions:
  - What was room revenue last month?
  - Revenue by hotel for 2025
  - How much did we take through the website in the North?
  sql: SELECT h.hotel_nm AS hotel, b.chnl AS channel, ROUND(SUM(b.amt), 2) AS revenue, SUM(b.nights) AS
    room_nights FROM booking b JOIN hotel h ON h.id = b.hotel_id WHERE b.status = 'stayed' AND h.hotel_nm
    IN (:hotel) AND h.rgn IN (:region) AND b.chnl IN (:channel) AND b.chk_in >= :period_start AND b.chk_in
    < :period_end GROUP BY h.hotel_nm, b.chnl
  parameters:
    hotel:
      type: value
      column: hotel.hotel_nm
      optional: true
    region:
      type: value
      column: hotel.rgn
      optional: true
    channel:
      type: value
      column: booking.chnl
      optional: true
    period:
      type: period
      optional: true
  droppable:
  - hotel
  - channel
  - revenue
  - room_nights
- key: bookings-by-month
  source: pms
  questions:
  - How many bookings did we get each month in 2025?
  - Monthly bookings for Palm Court last year
  sql: SELECT strftime('%Y-%m', b.chk_in) AS month, COUNT(*) AS bookings FROM booking b JOIN hotel h ON
    h.id = b.hotel_id WHERE h.hotel_nm = :hotel AND b.chk_in >= :period_start AND b.chk_in < :period_end
    GROUP BY month ORDER BY month
  parameters:
    hotel:
      type: value
      column: hotel.hotel_nm
      optional: true
    period:
      type: period
  droppable:
  - month
- key: cancellations
  source: pms
  questions:
  - How many cancellations did we have last quarter?
  - Cancelled bookings by channel
  sql: SELECT b.chnl AS channel, COUNT(*) AS cancellations FROM booking b JOIN hotel h ON h.id = b.hotel_id
    WHERE b.status = 'cancelled' AND h.hotel_nm IN (:hotel) AND b.chnl IN (:channel) AND b.chk_in >= :period_start
    AND b.chk_in < :period_end GROUP BY b.chnl
  parameters:
    hotel:
      type: value
      column: hotel.hotel_nm
      optional: true
    channel:
      type: value
      column: booking.chnl
      optional: true
    period:
      type: period
      optional: true
  droppable:
  - channel
- key: length-of-stay
  source: pms
  questions:
  - What is the average length of stay?
  - Average nights per booking by room type
  sql: SELECT b.room_type, ROUND(AVG(b.nights), 2) AS avg_nights FROM booking b JOIN hotel h ON h.id =
    b.hotel_id WHERE b.status = 'stayed' AND b.room_type IN (:room) AND h.hotel_nm = :hotel AND b.chk_in
    >= :period_start AND b.chk_in < :period_end GROUP BY b.room_type
  parameters:
    room:
      type: value
      column: booking.room_type
      optional: true
    hotel:
      type: value
      column: hotel.hotel_nm
      optional: true
    period:
      type: period
      optional: true
  droppable:
  - room_type
- key: unique-guests
  source: pms
  questions:
  - How many different guests stayed with us in 2025?
  - Number of gold guests who stayed at Casa Azul
  sql: SELECT g.tier, COUNT(DISTINCT g.id) AS guests FROM booking b JOIN hotel h ON h.id = b.hotel_id
    JOIN guest g ON g.id = b.guest_id WHERE b.status = 'stayed' AND g.tier IN (:tier) AND h.hotel_nm =
    :hotel AND b.chk_in >= :period_start AND b.chk_in < :period_end GROUP BY g.tier
  parameters:
    tier:
      type: value
      column: guest.tier
      optional: true
    hotel:
      type: value
      column: hotel.hotel_nm
      optional: true
    period:
      type: period
      optional: true
  droppable:
  - tier
- key: top-guests
  source: pms
  questions:
  - Who are our top 10 guests by spend?
  - Best guests in the South last year
  sql: SELECT g.full_name AS guest, ROUND(SUM(b.amt), 2) AS spend FROM booking b JOIN hotel h ON h.id
    = b.hotel_id JOIN guest g ON g.id = b.guest_id WHERE b.status = 'stayed' AND h.rgn IN (:region) AND
    b.chk_in >= :period_start AND b.chk_in < :period_end GROUP BY g.full_name ORDER BY spend DESC LIMIT
    :n
  parameters:
    region:
      type: value
      column: hotel.rgn
      optional: true
    period:
      type: period
      optional: true
    n:
      type: integer
      default: 10
      min: 1
      max: 50
- key: worst-rated
  source: pms
  questions:
  - Which hotels have the lowest review scores?
  - Bottom 3 hotels by rating in 2025
  sql: SELECT h.hotel_nm AS hotel, ROUND(AVG(r.score), 2) AS avg_score FROM review r JOIN hotel h ON h.id
    = r.hotel_id WHERE r.posted_on >= :period_start AND r.posted_on < :period_end GROUP BY h.hotel_nm
    ORDER BY AVG(r.score) ASC LIMIT :n
  parameters:
    period:
      type: period
      optional: true
    n:
      type: integer
      default: 3
      min: 1
      max: 50
- key: review-score
  source: pms
  questions:
  - What is the average review score for Cliff House?
  - Guest rating by region this year
  sql: SELECT h.rgn AS region, ROUND(AVG(r.score), 2) AS avg_score, COUNT(*) AS reviews FROM review r
    JOIN hotel h ON h.id = r.hotel_id WHERE h.hotel_nm = :hotel AND h.rgn IN (:region) AND r.posted_on
    >= :period_start AND r.posted_on < :period_end GROUP BY h.rgn
  parameters:
    hotel:
      type: value
      column: hotel.hotel_nm
      optional: true
    region:
      type: value
      column: hotel.rgn
      optional: true
    period:
      type: period
      optional: true
  droppable:
  - region
  - avg_score
  - reviews
- key: frequent-guests
  source: pms
  questions:
  - Which guests have stayed at least 25 times?
  - Who are our regulars?
  sql: WITH visits AS (SELECT g.full_name AS guest, COUNT(*) AS stays FROM booking b JOIN hotel h ON h.id
    = b.hotel_id JOIN guest g ON g.id = b.guest_id WHERE b.status = 'stayed' AND b.chk_in >= :period_start
    AND b.chk_in < :period_end GROUP BY g.full_name HAVING COUNT(*) >= :min_stays) SELECT guest, stays
    FROM visits ORDER BY stays DESC
  parameters:
    period:
      type: period
      optional: true
    min_stays:
      type: integer
      default: 28
      min: 1
- key: maintenance-cost
  source: pms
  questions:
  - How much did we spend on maintenance in 2025?
  - Repair costs by trade at The Old Mill
  sql: SELECT w.trade, ROUND(SUM(w.cost), 2) AS total_cost FROM work_order w JOIN hotel h ON h.id = w.hotel_id
    WHERE w.trade IN (:trade) AND h.hotel_nm IN (:hotel) AND w.opened_on >= :period_start AND w.opened_on
    < :period_end GROUP BY w.trade
  parameters:
    trade:
      type: value
      column: work_order.trade
      optional: true
    hotel:
      type: value
      column: hotel.hotel_nm
      optional: true
    period:
      type: period
      optional: true
  droppable:
  - trade
- key: open-work-orders
  source: pms
  questions:
  - Which work orders are still open at Harbour View?
  - List outstanding plumbing jobs at Palm Court
  sql: SELECT w.id AS work_order, w.opened_on, w.trade, w.cost FROM work_order w JOIN hotel h ON h.id
    = w.hotel_id WHERE w.state = 'open' AND h.hotel_nm = :hotel AND w.trade = :trade ORDER BY w.opened_on
  parameters:
    hotel:
      type: value
      column: hotel.hotel_nm
    trade:
      type: value
      column: work_order.trade
      optional: true
  droppable:
  - cost
- key: large-bookings
  source: pms
  questions:
  - Show bookings worth more than 2000
  - Which bookings were over 1,800 last year?
  sql: SELECT b.id AS booking, h.hotel_nm AS hotel, b.amt AS amount FROM booking b JOIN hotel h ON h.id
    = b.hotel_id WHERE b.amt > :min_amount AND b.chk_in >= :period_start AND b.chk_in < :period_end ORDER
    BY b.amt DESC
  parameters:
    period:
      type: period
      optional: true
    min_amount:
      type: number
      min: 0
  droppable:
  - hotel
- key: guest-spend
  source: pms
  questions:
  - How much has Chen Patel spent with us?
  sql: SELECT strftime('%Y', b.chk_in) AS year, ROUND(SUM(b.amt), 2) AS spend FROM booking b JOIN hotel
    h ON h.id = b.hotel_id JOIN guest g ON g.id = b.guest_id WHERE b.status = 'stayed' AND g.full_name
    = :guest AND b.chk_in >= :period_start AND b.chk_in < :period_end GROUP BY year
  parameters:
    guest:
      type: value
      column: guest.full_name
    period:
      type: period
      optional: true
  droppable:
  - year
