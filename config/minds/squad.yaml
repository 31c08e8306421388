# A group's mind. It falls on any enemy that a member sees, and otherwise goes to the point "rally" on its blackboard.
# With fewer members than "least", it falls back home.
name: squad
subtrees:
  # It stays also where it could not get all the way, so that it does not give the order again and again.
  goAndStay:
    params: [to]
    root:
      type: parallel
      children:
        - type: repeat
          times: 1
          child:
            type: order
            order: { type: move, to: { param: to } }
        - { type: wait }
root:
  type: priority
  children:
    - type: guard
      name: retreat
      if: ["<", groupSize, group.least]
      child: { type: subtree, use: goAndStay, with: { to: home } }
    - type: guard
      name: attack
      if: remembersEnemy
      child:
        type: order
        # What one member sees, all know.
        order: { type: chase, target: enemy, bySight: false, giveUpAt: 30 }
    - type: sequence
      name: rally
      children:
        - { type: set, key: group.sentTo, value: group.rally }
        # An order reads its point once. When the rally moves, this fails and the sequence begins again.
        - type: guard
          if: ["==", [distance, group.sentTo, group.rally], 0]
          child: { type: subtree, use: goAndStay, with: { to: group.rally } }
