# Grazes and ambles about. The nearer an enemy, the more it wants to run.
name: critter
terms:
  close: { falls: [3, 8] }
  distant: { rises: [3, 8] }
root:
  type: utility
  options:
    - if: remembersEnemy
      score: [rules, [[is, enemyDistance, close], 1], [[is, enemyDistance, distant], 0]]
      do:
        type: order
        name: run
        order: { type: flee, target: enemy, distance: 14 }
    - if: heardNoise
      score: 0.5
      do:
        type: sequence
        name: startle
        children:
          - type: order
            order: { type: flee, from: noise, distance: 10 }
          - { type: forget, what: noise }
    - score: 0.3
      do:
        type: order
        name: graze
        order: { type: wander, home: home, radius: 10, speed: 1, pause: [2, 6] }
