# Wanders near home. It chases and attacks what it notices, looks into noises, and goes home when it loses the trail
# or has run to the end of its leash. The game answers each "attack".
name: guard
blackboard:
  leash: 25
  quarry: -1
root:
  type: machine
  initial: idle
  states:
    idle:
      type: order
      order: { type: wander, home: home, radius: 5, speed: 1.5 }
    hunt:
      type: sequence
      children:
        - { type: set, key: self.quarry, value: enemy }
        # An order reads its target once. When another enemy takes its eye, this fails and the hunt begins again.
        - type: guard
          if: ["==", enemy, self.quarry]
          child:
            type: parallel
            children:
              - type: order
                order: { type: chase, target: enemy }
              - type: repeat
                child:
                  type: guard
                  if: inRange
                  child:
                    type: cooldown
                    seconds: 1
                    child: { type: ask, action: attack, target: enemy }
    investigate:
      type: sequence
      children:
        - type: order
          order: { type: move, to: noise, timeout: 15 }
        - { type: wait, seconds: 2 }
    goHome:
      type: sequence
      children:
        - type: order
          order: { type: move, to: home }
        - { type: forget, what: noise }
  transitions:
    - { from: [hunt, investigate], to: goHome, if: [">", homeDistance, self.leash] }
    - { from: [idle, investigate], to: hunt, if: seesEnemy }
    - { from: idle, to: investigate, if: heardNoise }
    - { from: hunt, to: goHome, on: failure, if: [not, seesEnemy] }
    - { from: investigate, to: goHome, on: done }
    - { from: goHome, to: idle, on: done }
    # Only well within the leash, or it would turn back and forth at its end.
    - from: goHome
      to: hunt
      if:
        - and
        - seesEnemy
        - ["<", [max, homeDistance, [distance, enemy, home]], ["*", 0.8, self.leash]]
