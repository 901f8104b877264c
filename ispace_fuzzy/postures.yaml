# The built-in ModelBase. Lists run from the thumb to the little finger; what is left out is `any`.
#   spread        the thumb: across the palm (small), alongside (medium) or out (large);
#                 then the gaps index-middle, middle-ring and ring-little
#   knuckle       the bend of the lowest joint
#   straightness  large is straight
# A range may end in a number: small is 0.25, medium 0.5 and large 0.75.
version: 1
postures:
  open_hand:
    - spread: [medium-large, any, any, any]
      straightness: [medium-large, large, large, large, large]
  fist:
    - spread: [small-medium, any, any, any]
      straightness: [any, small-0.4, small-0.4, small-0.4, small-0.4] # finders see a fist as looser
  three:
    - spread: [large, any, any, any]
      straightness: [medium-large, large, large, small, small]
    - spread: [small-medium, any, any, any]
      straightness: [any, large, large, large, small-medium]
  point:
    - straightness: [any, 0.72-large, small-0.3, small, small]
  thumb_up:
    - spread: [large, any, any, any]
      straightness: [medium-large, small, small, small, small]
      direction: {thumb: up}
  victory:
    - spread: [small-0.44, any, any, any] # a thumb further out is on its way to `three`
      straightness: [any, large, large, small-0.3, small-0.3] # few people fold these fully
