format: 1
agent:
  slug: housing
  name: Wendlebrook Homes
  mode: grounded
documents:
- key: housing-repairs
  file: docs/housing-repairs.md
  title: Repairs and maintenance
- key: housing-rent
  file: docs/housing-rent.md
  title: Paying your rent
- key: housing-pets
  file: docs/housing-pets.md
  title: Keeping pets
- key: housing-complaints
  file: docs/housing-complaints.md
  title: Complaints policy
- key: housing-moving
  file: docs/housing-moving.md
  title: Moving out or exchanging
- key: housing-safety
  file: docs/housing-safety.md
  title: Safety in your home and block
- key: housing-alterations
  file: docs/housing-alterations.md
  title: Improvements and adaptations
- key: housing-lone-working
  file: docs/housing-lone-working.md
  title: 'Lone working: guidance for staff'
- key: housing-expenses
  file: docs/housing-expenses.md
  title: Staff expenses and gifts
