# Wanders near home. It chases and attacks what it notices, looks into noises, and goes home when it loses the trail.
name: guard
blackboard:
  leash: 25
root:
  type: machine
  initial: idle
  states:
    idle:
      type: order
      order: { type: wander, home: home, radius: 5, speed: 1.5 }
    hunt:
      type: parallel
      succeed: any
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
    - {
        from: goHome,
        to: hunt,
        if:
          [
            and,
            seesEnemy,
            ["<", [distance, enemy, home], ["*", 0.8, self.leash]],
            ["<", homeDistance, ["*", 0.8, self.leash]],
          ],
      }
    - { from: hunt, to: goHome, if: [not, remembersEnemy] }
    - { from: hunt, to: hunt, if: [and, seesEnemy, [not, hasOrder]], after: 0.5 }
    - { from: idle, to: investigate, if: heardNoise }
    - { from: investigate, to: goHome, on: done }
    - { from: goHome, to: idle, on: done }
