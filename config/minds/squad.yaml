# A group's mind. It falls on any enemy that a member sees, and otherwise goes to the point "rally" on its blackboard.
# With fewer members than "least", it falls back home.
name: squad
root:
  type: priority
  children:
    - type: guard
      name: retreat
      if: ["<", groupSize, group.least]
      child:
        type: sequence
        children:
          - type: order
            order: { type: move, to: home }
          - { type: wait }
    - type: guard
      name: attack
      if: remembersEnemy
      child:
        type: order
        order: { type: chase, target: enemy, bySight: false }
    - type: guard
      name: rally
      if: [or, hasOrder, [">", [distance, here, group.rally], 6]]
      child:
        type: order
        order: { type: move, to: group.rally }
