get_prompt:
  fields:
    request:
      example: What's on today?
      selector:
        text:
    person:
      selector:
        entity:
          domain: person

forget:
  fields:
    text:
      example: light.bedroom
      selector:
        text:
    since:
      selector:
        datetime:
    before:
      selector:
        datetime:
    person:
      selector:
        entity:
          domain: person
