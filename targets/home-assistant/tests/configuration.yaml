# A small house, made of Home Assistant's own template and generic devices.
homeassistant:
  name: Home
  latitude: 52.52
  longitude: 13.40
  elevation: 0
  time_zone: Europe/Berlin
  unit_system: metric
  country: DE

automation: !include automations.yaml

script:
  good_night:
    sequence:
      - action: light.turn_off
        target: {entity_id: light.lamp_2}
      - action: lock.lock
        target: {entity_id: lock.front}

input_boolean:
  hall_valve: {name: Hall relay}
  study_valve: {name: Study relay}

input_button:
  bins: {name: Bins are out}

input_select:
  mood:
    options: ["plain", "{{ 6 * 7 }} `x` <b>", "on"]

template:
  - sensor:
      - {name: Indoors, state: "23", unit_of_measurement: "°C"}
    light:
      - {name: Lamp 1, turn_on: &nothing [{variables: {}}], turn_off: *nothing, set_level: *nothing}
      - {name: Lamp 2, turn_on: *nothing, turn_off: *nothing, set_level: *nothing}
      - {name: Porch, turn_on: *nothing, turn_off: *nothing}
    cover:
      - {name: Blinds, open_cover: *nothing, close_cover: *nothing}
      - {name: Shelly 3, device_class: garage, open_cover: *nothing, close_cover: *nothing}
    lock:
      - {name: Front, optimistic: true, lock: *nothing, unlock: *nothing}

climate:
  - {platform: generic_thermostat, name: Hall, heater: input_boolean.hall_valve, target_sensor: sensor.indoors,
     target_temp: 17, initial_hvac_mode: heat}
  - {platform: generic_thermostat, name: Study, heater: input_boolean.study_valve, target_sensor: sensor.indoors,
     target_temp: 16, initial_hvac_mode: heat}
