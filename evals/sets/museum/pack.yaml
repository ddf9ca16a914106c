format: 1
agent:
  slug: museum
  name: Harrowmere Museum
  mode: grounded
documents:
- key: museum-opening
  file: docs/museum-opening.md
  title: Opening and closing the building
- key: museum-admissions
  file: docs/museum-admissions.md
  title: Admissions desk
- key: museum-handling
  file: docs/museum-handling.md
  title: Handling and moving objects
- key: museum-environment
  file: docs/museum-environment.md
  title: Environment and pests
- key: museum-emergencies
  file: docs/museum-emergencies.md
  title: Emergencies
- key: museum-volunteers
  file: docs/museum-volunteers.md
  title: Volunteering with us
- key: museum-visitors
  file: docs/museum-visitors.md
  title: Visitors in the galleries
- key: museum-schools
  file: docs/museum-schools.md
  title: School visits
- key: museum-acquisitions
  file: docs/museum-acquisitions.md
  title: Gifts, loans and enquiries
