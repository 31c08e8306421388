# Grazes and ambles about, and starts at noises. The nearer an enemy, the more it wants to run.
name: critter
terms:
  close: { falls: [2, 10] }
  distant: { rises: [2, 10] }
root:
  type: utility
  # What it is doing counts double, so it bolts at about 8 from an enemy and does not stop until nearly 10.
  inertia: 1
  options:
    - score: [rules, [[is, enemyDistance, close], 2], [[is, enemyDistance, distant], 0]]
      do:
        type: order
        name: run
        order: { type: flee, target: enemy, distance: 10 }
    - if: heardNoise
      score: 0.5
      do:
        type: sequence
        name: startle
        children:
          - type: order
            order: { type: flee, from: noise, distance: 10 }
          - { type: forget, what: noise }
    # With no home given it grazes where it stopped, and does not stroll back to what it ran from.
    - score: 0.2
      do:
        type: order
        name: graze
        order: { type: wander, radius: 6, speed: 1, pause: [2, 6] }
