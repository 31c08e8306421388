# Carries loads from offers of "gather" to offers of "deposit", and uses one of "rest" when it needs that more.
name: worker
blackboard:
  duty: 5
  tiredness: 0
  carrying: false
subtrees:
  errand:
    params: [action, carrying]
    root:
      type: sequence
      children:
        - { type: use, action: { param: action } }
        - { type: set, key: self.carrying, value: { param: carrying } }
root:
  type: goals
  goals:
    duty: { growth: 0.5, most: 5 }
    tiredness: { growth: 0.05 }
  options:
    - effects: { duty: -3, tiredness: 0.5 }
      do:
        type: decision
        if: self.carrying
        yes: { type: subtree, use: errand, with: { action: deposit, carrying: false } }
        no: { type: subtree, use: errand, with: { action: gather, carrying: true } }
    - effects: { tiredness: -10 }
      if: [">", self.tiredness, 4]
      do: { type: use, action: rest }
