# The demo fills in the dates when it is first loaded, and generates erp.sqlite. $$ is a dollar sign.
format: 1
agent:
  slug: sales
  name: Sales desk
  description: Product facts, terms and shipment figures for Tallowmere Energy, safe to put in a quote.
  mode: verified_only
  timezone: Australia/Sydney
  fiscal_year_starts: 7
  glossary:
    warranty: [guarantee]
    blackout: [power cut, grid outage]
    lead time: [delivery time]
    list price: [RRP, recommended retail price]

documents:
  - {key: battery-datasheet, file: docs/battery-datasheet.pdf, title: BC series battery datasheet}
  - {key: inverter-datasheet, file: docs/inverter-datasheet.pdf, title: HX series inverter datasheet}
  - {key: warranty-terms, file: docs/warranty-terms.pdf, title: Warranty terms}

qa:
  - key: warranty-bc200
    audience: customer
    questions:
      - What is the warranty on the BC-200?
      - How long is the BC-200 battery under warranty?
      - What is the warranty period for the BC-200 battery cabinet?
    answer: The BC-200 is warranted for 10 years or 6,000 cycles from the day of installation, whichever comes first.
    evidence: {document: warranty-terms, quote: "The BC-200 is warranted for 10 years or 6,000 cycles"}
  - key: warranty-bc300
    audience: customer
    questions:
      - What is the warranty on the BC-300?
      - How long is the BC-300 battery under warranty?
      - What is the warranty period for the BC-300 battery cabinet?
    answer: The BC-300 is warranted for 12 years or 8,000 cycles from the day of installation, whichever comes first.
    evidence: {document: warranty-terms, quote: "The BC-300 is warranted for 12 years or 8,000 cycles"}
  - key: warranty-bc100
    audience: customer
    questions:
      - What is the warranty on the BC-100?
      - How long is the BC-100 battery under warranty?
      - What is the warranty period for the BC-100 battery cabinet?
    answer: The BC-100 is warranted for 10 years or 4,000 cycles from the day of installation, whichever comes first.
    evidence: {document: warranty-terms, quote: "The BC-100 is warranted for 10 years or 4,000 cycles"}
  - key: warranty-inverters
    audience: customer
    questions:
      - How long is the warranty on the inverters?
      - What is the warranty on the HX-5?
      - What is the warranty on the HX-10?
    answer: The HX-5 and the HX-10 are both warranted for 7 years from the day of installation.
    evidence: {document: warranty-terms, quote: HX inverters are warranted for 7 years}
  - key: warranty-transfer
    audience: customer
    questions:
      - Does the warranty transfer to a new owner?
      - What happens to the warranty when the house is sold?
      - Is the warranty transferable?
    not_questions: [Does the warranty transfer if I move the battery to a new house?]
    answer: Yes. The warranty passes to the property's new owner at no charge, as long as the system stays at its original address.
    evidence: {document: warranty-terms, quote: The warranty passes to a new owner of the property at no charge}
  - key: warranty-exclusions
    audience: customer
    questions: [What does the warranty not cover?, What is excluded from the warranty?, What are the warranty exclusions?]
    answer: The warranty does not cover flood, fire, lightning, pests, faded paint, or work by an installer who is not accredited.
    evidence: {document: warranty-terms, quote: "The warranty does not cover flood, fire, lightning, pests"}
  - key: warranty-claim
    audience: customer
    questions: [How do I make a warranty claim?, How is a warranty claim lodged?, What is needed for a warranty claim?]
    answer: |-
      The installer lodges the claim in the partner portal, with:
      1. the serial number,
      2. the fault code, and
      3. a photograph of the installation.
    evidence: {document: warranty-terms, quote: Claims are lodged by the installer in the partner portal}
  - key: capacity-bc100
    audience: customer
    questions: [What is the usable capacity of the BC-100?, How much energy does the BC-100 store?, How many kWh is the BC-100?]
    answer: The BC-100 has a usable capacity of 9.6 kWh.
    evidence: {document: battery-datasheet, quote: The BC-100 has a usable capacity of 9.6 kWh}
  - key: capacity-bc200
    audience: customer
    questions: [What is the usable capacity of the BC-200?, How much energy does the BC-200 store?, How many kWh is the BC-200?]
    answer: The BC-200 has a usable capacity of 19.2 kWh.
    evidence: {document: battery-datasheet, quote: The BC-200 has a usable capacity of 19.2 kWh}
  - key: capacity-bc300
    audience: customer
    questions: [What is the usable capacity of the BC-300?, How much energy does the BC-300 store?, How many kWh is the BC-300?]
    answer: The BC-300 has a usable capacity of 28.8 kWh.
    evidence: {document: battery-datasheet, quote: The BC-300 has a usable capacity of 28.8 kWh}
  - key: chemistry
    audience: customer
    questions: [What cell chemistry do the batteries use?, What kind of cells are in the batteries?]
    answer: Every BC battery uses lithium iron phosphate (LFP) cells, which contain no cobalt.
    evidence: {document: battery-datasheet, quote: Every model uses lithium iron phosphate cells}
  - key: outdoors
    audience: customer
    questions: [Can the batteries be installed outdoors?, Can a battery cabinet go outside?, Are the battery cabinets weatherproof?]
    answer: Yes. Every BC cabinet is rated IP65 and may be installed outdoors, out of direct sun.
    evidence: {document: battery-datasheet, quote: All cabinets are rated IP65 and may be installed indoors or outdoors}
  - key: operating-temperature
    audience: customer
    questions: [What is the operating temperature range of the batteries?, What temperatures can the batteries work in?]
    answer: BC batteries operate from -10 °C to 50 °C. Above 42 °C they charge more slowly to protect the cells.
    evidence: {document: battery-datasheet, quote: The batteries operate from -10 °C to 50 °C}
  - key: expansion
    audience: customer
    questions: [How many battery cabinets can be connected in parallel?, Can more batteries be added later?, Can the system be expanded?]
    answer: Up to four cabinets of the same model can be connected in parallel. A cabinet may be added within three years of the first installation.
    evidence: {document: battery-datasheet, quote: Up to four cabinets of the same model can be connected in parallel}
  - key: certification
    audience: customer
    questions: [Which standards are the batteries certified to?, What certifications do the batteries have?]
    answer: The BC series is certified to IEC 62619 and UN 38.3.
    evidence: {document: battery-datasheet, quote: The BC series is certified to IEC 62619 and UN 38.3}
  - key: made-in
    audience: customer
    questions: [Where are the batteries made?, Where are the battery cabinets assembled?, Where do we manufacture the batteries?]
    answer: BC cabinets are assembled and tested in Ballarat, Victoria.
    evidence: {document: battery-datasheet, quote: "The cabinets are assembled and tested in Ballarat, Victoria"}
  - key: batteries-for-hx5
    audience: customer
    questions: [Which batteries work with the HX-5?, What batteries are compatible with the HX-5 inverter?]
    answer: The HX-5 works with the BC-100 and the BC-200. The BC-300 needs an HX-10.
    evidence: {document: inverter-datasheet, quote: The HX-5 works with the BC-100 and the BC-200}
  - key: batteries-for-hx10
    audience: customer
    questions: [Which batteries work with the HX-10?, What batteries are compatible with the HX-10 inverter?]
    answer: The HX-10 works with the BC-100, the BC-200 and the BC-300.
    evidence: {document: inverter-datasheet, quote: "The HX-10 works with the BC-100, the BC-200 and the BC-300"}
  - key: blackout
    audience: customer
    questions: [Does the system keep working in a blackout?, What happens during a power outage?, Does the battery provide backup power?]
    answer: Yes. The backup circuits switch to the battery within 20 milliseconds, and the solar panels keep charging it. Backup power must not be used for life-support equipment.
    evidence: {document: inverter-datasheet, quote: the inverter switches the backup circuits to the battery within 20 milliseconds}
  - key: app-cost
    audience: customer
    questions: [How much does the monitoring app cost?, Is there a subscription fee for the app?]
    answer: The Tallowmere app is free for the life of the product. There is no subscription.
    evidence: {document: inverter-datasheet, quote: The Tallowmere app is free for the life of the product}
  - key: returns
    audience: customer
    questions: [What is the returns policy?, Can a customer return an unopened product?, Is there a restocking fee?]
    not_questions: [Can a customer return a faulty product?, Can a customer return an installed battery?]
    answer: An unopened product may be returned within 30 days of delivery, less a restocking fee of 10%.
    evidence: {document: warranty-terms, quote: An unopened product may be returned within 30 days of delivery}
  - key: recycling
    audience: customer
    questions: [Do we recycle old batteries?, What happens to a battery at the end of its life?]
    answer: We collect and recycle our batteries free of charge at the end of their life.
    evidence: {document: warranty-terms, quote: Tallowmere collects and recycles its batteries free of charge}
  - key: lead-time
    audience: customer
    questions: [What is the lead time for an order?, How long does delivery take?]
    answer: Orders arrive within 10 business days in capital cities, and within 15 business days elsewhere.
  - key: payment-terms
    audience: customer
    questions: [What are our payment terms?, When is an invoice due?]
    not_questions: [What are our payment terms with suppliers?]
    answer: Dealers with an account pay within 30 days of the invoice date. Everyone else pays in full before dispatch.

  # One price is in force and the next is waiting for its first day.
  - key: price-bc200
    audience: customer
    questions: [What is the list price of the BC-200?, How much does the BC-200 cost?]
    answer: The list price of the BC-200 is $$14,900 including GST, until $price_ends_in_words. Installation is extra.
    valid_until: $price_ends
  - key: price-bc200-next
    audience: customer
    questions: [What is the list price of the BC-200?, How much does the BC-200 cost?]
    answer: The list price of the BC-200 is $$14,400 including GST. Installation is extra.
    valid_from: $next_price_starts
  - key: promotion
    audience: customer
    questions: [Is there a promotion running at the moment?, What is the current special offer?]
    answer: Until $offer_ends_in_words, an HX-10 ordered with a BC-300 comes with a free 4G modem.
    valid_from: $offer_starts
    valid_until: $offer_ends
  # This offer has ended, so it is never served.
  - key: trade-in
    audience: customer
    questions: [Is there a trade-in offer for old batteries?]
    answer: We take $$800 off any BC battery when the customer trades in a lead-acid bank.
    valid_until: $trade_in_ended
  - key: discount-limit
    questions: [What is the largest discount I can offer a dealer?, How much discount can I give without approval?]
    answer: You may offer a dealer up to 12% off the list price. Anything more needs the sales director's written approval.
    groups: [sales]

sources:
  - key: erp
    url: sqlite:///erp.sqlite
    description: Shipments, stock, quotes and claims
    tables:
      shipments:
        description: One row for each order line that has left the warehouse.
        columns:
          shipped_on: {description: Day of dispatch}
          product: &product {description: Product model}
          state: &state
            description: Australian state
            values:
              NSW: [New South Wales]
              VIC: [Victoria]
              QLD: [Queensland]
              SA: [South Australia]
              WA: [Western Australia]
              TAS: [Tasmania]
          dealer: {description: Dealer that placed the order, synonyms: [customer, reseller]}
          units: {description: Units shipped, synonyms: [quantity, volume]}
          revenue: {description: Invoiced amount in dollars, unit: AUD, synonyms: [sales, turnover]}
      stock:
        description: Units on hand this morning.
        columns:
          warehouse: {description: City of the warehouse}
          product: *product
          on_hand: {description: Units in stock, synonyms: [inventory, available]}
      quotes:
        description: Quotes that are still open. Each person sees those of their own states.
        row_filter: {column: state, attribute: states}
        columns:
          state: *state
          amount: {description: Quoted amount in dollars, unit: AUD, synonyms: [value, pipeline]}
      claims:
        description: One row for each warranty claim.
        columns:
          lodged_on: {description: Day the claim was lodged}
          product: *product
          fault: {description: Kind of fault, synonyms: [cause, reason]}

templates:
  - key: units-shipped
    source: erp
    questions:
      - How many BC-300 did we ship to Victoria last month?
      - How many did we ship to NSW last month?
      - How many units did we ship this year?
      - How many units were shipped by product last quarter?
      - Units shipped by state last month
    sql: |
      SELECT product, state, SUM(units) AS units
      FROM shipments
      WHERE product IN (:product) AND state IN (:state)
        AND shipped_on >= :period_start AND shipped_on < :period_end
      GROUP BY product, state
      ORDER BY product, state
    parameters:
      product: {type: value, column: shipments.product, optional: true}
      state: {type: value, column: shipments.state, optional: true}
      period: {type: period}
    droppable: [product, state]
  - key: revenue
    source: erp
    questions:
      - What was our revenue by state last quarter?
      - What was our revenue last month?
      - How much revenue did the BC-200 make in Queensland this year?
      - Revenue by product last year
    sql: |
      SELECT state, product, SUM(revenue) AS revenue
      FROM shipments
      WHERE product IN (:product) AND state IN (:state)
        AND shipped_on >= :period_start AND shipped_on < :period_end
      GROUP BY state, product
      ORDER BY revenue DESC
    parameters:
      product: {type: value, column: shipments.product, optional: true}
      state: {type: value, column: shipments.state, optional: true}
      period: {type: period}
    droppable: [state, product]
  - key: top-dealers
    source: erp
    questions:
      - Who were our top 5 dealers last quarter?
      - Which dealers bought the most this year?
      - Top 3 dealers by revenue in Victoria last month
    sql: |
      SELECT dealer, SUM(revenue) AS revenue
      FROM shipments
      WHERE state IN (:state) AND shipped_on >= :period_start AND shipped_on < :period_end
      GROUP BY dealer
      ORDER BY revenue DESC
      LIMIT :count
    parameters:
      state: {type: value, column: shipments.state, optional: true}
      period: {type: period}
      count: {type: integer, min: 1, max: 20, default: 5}
  - key: stock-on-hand
    source: erp
    questions:
      - How many HX-10 do we have in stock?
      - What is in stock in the Perth warehouse by product?
      - Show the stock of the BC-200 by warehouse
    sql: |
      SELECT warehouse, product, SUM(on_hand) AS on_hand
      FROM stock
      WHERE product IN (:product) AND warehouse IN (:warehouse)
      GROUP BY warehouse, product
      ORDER BY warehouse, product
    parameters:
      product: {type: value, column: stock.product, optional: true}
      warehouse: {type: value, column: stock.warehouse, optional: true}
    droppable: [warehouse, product]
  - key: open-quotes
    source: erp
    questions:
      - What is the value of our open quotes by state?
      - How many open quotes do we have in New South Wales?
      - What are our open quotes worth?
    sql: |
      SELECT state, COUNT(*) AS quotes, SUM(amount) AS amount
      FROM quotes
      WHERE state IN (:state)
      GROUP BY state
      ORDER BY state
    parameters:
      state: {type: value, column: quotes.state, optional: true}
    droppable: [state]
  - key: warranty-claims
    source: erp
    questions:
      - How many warranty claims were lodged last quarter?
      - How many warranty claims did we get for the HX-10 this year?
      - Warranty claims by fault last year
    sql: |
      SELECT product, fault, COUNT(*) AS claims
      FROM claims
      WHERE product IN (:product) AND lodged_on >= :period_start AND lodged_on < :period_end
      GROUP BY product, fault
      ORDER BY claims DESC
    parameters:
      product: {type: value, column: claims.product, optional: true}
      period: {type: period}
    droppable: [product, fault]

workflows:
  - key: monthly-review
    questions: [Run the monthly review for Victoria, Give me the monthly sales review]
    steps:
      - {kind: sql, key: units-shipped, parameters: {period: last month}}
      - {kind: sql, key: revenue, parameters: {period: last month}}
      - {kind: sql, key: top-dealers, parameters: {period: last month}}
      - {kind: sql, key: open-quotes}
