// Lines that a link refers to by number, where it would otherwise carry them.
// Links that people keep depend on every line here: add at the end, and never change or remove one.
export const KNOWN_LINES = String.raw`
format = 2
name = "hellcrashers"
title = "Hellcrashers"
aliases = ["hc"]
about = """
Throw a pool of d6. A 5 or a 6 is a success, and a 6 adds another die. In an opposed roll more
successes win, and then the higher total of all faces."""
credit = """
Hellcrashers is published at hellcrashers.wikidot.com under CC BY-SA 3.0. This file restates its dice
rules in the Boxcars project's own words."""
rulings = [
  """A roll is inept when its pool is 0 or less. So a bonus lifts rating 0 to an ordinary pool, and
  penalties that empty a pool leave the inept die. With floor=fail, a pool of 0 or less that is also
  below its rating throws nothing and scores 0.""",
  """Where a chance to pass is shown, it is the chance of at least one success. Ask for more with a
  comparison, as in hc 4 >= 2.""",
  """A Fortune re-roll is made when the first throw has fewer successes than you name, and the second
  throw stands even if it is worse. reroll alone re-rolls a throw with no success.""",
]

[parameters.rating]
help = "The quality's rating. Monsters can go above 5."
min = 0
names = { inept = 0, poor = 1, typical = 2, talented = 3, professional = 4, authority = 5 }

[parameters.specialty]
type = "flag"
help = "A specialty applies: one more die."

[parameters.fortune]
type = "flag"
help = "Spend a Fortune point: three more dice."

[parameters.reroll]
label = "Re-roll if under"
help = "Hold a Fortune point to re-roll the whole pool, if it has fewer successes than this."
min = 1
optional = true
alone = 1

[parameters.blessed]
type = "flag"
help = "The first dice succeed more easily."

[parameters.cursed]
type = "flag"
help = "The first dice succeed only on a 6. A blessing and a curse cancel."

[parameters.floor]
label = "With no dice left"
help = "What penalties that empty the pool leave: the inept die, or a failure."
choices = ["inept", "fail"]
labels = { inept = "Throw the inept die", fail = "Fail" }
default = "inept"

[rules]
pool = "rating + specialty + 3 * fortune + modifiers"
is_inept = "pool <= 0"
lucky = "blessed and not cursed"
unlucky = "cursed and not blessed"

dice = [
  { when = "is_inept and floor = fail and pool < rating", then = 0 },
  { when = "is_inept", then = 1 },
  { then = "pool" },
]

# The lowest face that is a success: on the first dice, and on the dice that explosions add.
needs = [
  { when = "is_inept and lucky", then = 5 },
  { when = "is_inept or unlucky", then = 6 },
  { when = "lucky", then = 4 },
  { then = 5 },
]
added_needs = 5

# The lowest face that adds a die.
explodes_on = 6
explodes = "dice > 0 and not (is_inept and unlucky)"

thrown = [
  { when = "explodes", then = "(dice)d6 !>=explodes_on" },
  { then = "(dice)d6" },
]
successes = "thrown count>=needs added>=added_needs"
total = "thrown"

[rolls.main]
label = "Quality roll"
help = "A quality roll. Signed numbers add or take dice."
takes = ["rating", "specialty", "fortune", "blessed", "cursed", "floor", "reroll", "modifiers"]
value = "successes"
unit = ["success", "successes"]
pass_at = 1
tallies = ["successes", "total"]
tiebreak = ["total"]
working = ["pool"]
again = { when = "reroll > 0 and successes < reroll", say = "re-rolled once if under {reroll|success|successes}" }
refuse = [{ when = "reroll > 0 and fortune", say = "One Fortune point a round buys three dice or a re-roll, not both. Take one out." }]
reading = [
  { when = "dice = 0", say = "no dice are left, so it fails" },
  { when = "dice > 0 and is_inept", say = "{dice|inept die|inept dice}" },
  { when = "not is_inept", say = "{dice|die|dice}" },
  { when = "lucky", say = "blessed" },
  { when = "unlucky", say = "cursed" },
  { when = "blessed and cursed", say = "the blessing and the curse cancel" },
  { when = "dice > 0 and needs < 6", say = "{needs} or more succeeds" },
  { when = "dice > 0 and needs >= 6", say = "{needs} succeeds" },
  { when = "explodes and explodes_on < 6", say = "{explodes_on} or more explodes" },
  { when = "explodes and explodes_on = 6", say = "6 explodes" },
  { when = "dice > 0 and not explodes", say = "nothing explodes" },
  { when = "explodes and not needs = added_needs", say = "added dice succeed on {added_needs} or more" },
]

[[examples]]
text = "hc 4 specialty"
about = "A professional with a specialty."
faces = [1, 2, 3, 6, 5, 5]
value = 3

[[examples]]
text = "hc 4 -1[Shaken] -1[Bruised] -1[wrist] -1[wet rock] fortune"
about = "A hard climb: four penalties, and a Fortune point."
faces = [5, 1, 2]
value = 1

[[examples]]
text = "hc 2 reroll"
about = "Fortune's other use: no success, so the pool is thrown again."
faces = [1, 4, 5, 2]
value = 1
odds = { 0 = "16/81" }

[[examples]]
text = "hc professional blessed"
about = "A blessed roll."
odds = { 0 = "1/16" }
mean = "34/15"

[[examples]]
text = "hc 2 vs hc 3"
about = "An opposed roll."
faces = [4, 6, 5, 1, 5, 6, 2]
value = "win"

[[examples]]
text = "hc 2, hc 4, hc 3, hc 3, hc 4 vs hc 3"
about = "Five sneak past one guard."
odds = { 5 = "13.5%" }

[[examples]]
text = "5x hc 3 until 10 every 4h"
about = "Five search for 10 successes, at four hours a round."
faces = [5, 5, 1, 5, 5, 2, 5, 5, 3, 5, 5, 4, 5, 1, 2, 5, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 1, 2, 3]
value = 2
format = 2
name = "sensation"
title = "Sensation"
about = """
Throw a pool of d6 against a target, and throw matching dice again. The size of the pool sets the
target, unless the GM sets one. A check is one d6, at or under its target."""
credit = """
Sensation's dice rules come from the page TheTome/SensationDiceComponent of the wiki archive at
claws.za.net. This file restates them in the Boxcars project's own words."""
rulings = [
  "Each face at or above the target is a success, and one success passes.",
  """Signed modifiers change the pool before the target is read off. Reductions (reduce=N) take dice
  away after it is fixed. With none left, the roll fails.""",
  "An automatic success counts one success for each die that would have been thrown, and at least one.",
  """Every face noted in a re-roll counts. With rerolls=replace only each die's last face does, and with
  rerolls=none nothing is thrown again.""",
  """Only the dice just thrown are compared for matches. With match=pool the held dice are compared too,
  and then a pool of seven or more can never end.""",
]

[parameters.dice]
help = "The dice in the pool."

[parameters.target]
label = "GM's target"
help = "The face that the GM asks for. Left out, the pool sets it."
optional = true
min = 1
max = 7
names = { certain = 1, very-easy = 2, good = 3, even = 4, against = 5, nigh-impossible = 6, impossible = 7 }
more_is_worse = true

[parameters.reduce]
label = "Reductions"
help = "Dice taken away after the target is fixed."
min = 0
default = 0
more_is_worse = true

[parameters.rerolls]
label = "Re-rolled faces"
help = "Whether re-rolled faces add to the earlier ones, replace them, or are not thrown."
choices = ["add", "replace", "none"]
labels = { add = "All count", replace = "Only the last counts", none = "No re-rolls" }
default = "add"

[parameters.match]
label = "Matches among"
help = "Which dice are compared for matches: those just thrown, or the whole pool."
choices = ["wave", "pool"]
labels = { wave = "The dice just thrown", pool = "The whole pool" }
default = "wave"

[parameters.number]
label = "Pass at or under"
help = "The highest face that passes."

[rules]
pool = "dice + modifiers"
left = "pool - reduce"

needs = [
  { when = "target > 0", then = "target" },
  { when = "pool <= 0", then = 7 },
  { when = "pool <= 2", then = 3 },
  { when = "pool <= 4", then = 4 },
  { when = "pool <= 6", then = 5 },
  { then = 6 },
]
sure_success = "needs = 1"
sure_failure = "needs = 7 or (left <= 0 and not sure_success)"
rolled = "not sure_success and not sure_failure"

thrown = [
  { when = "rerolls = none", then = "(left)d6" },
  { when = "rerolls = add and match = wave", then = "(left)d6 !matching" },
  { when = "rerolls = add and match = pool", then = "(left)d6 !matching held" },
  { when = "rerolls = replace and match = wave", then = "(left)d6 rr matching" },
  { then = "(left)d6 rr matching held" },
]

successes = [
  { when = "sure_success", then = "max(left, 1)" },
  { when = "sure_failure", then = 0 },
  { then = "thrown count>=needs" },
]

# A 1 always passes and a 6 always fails.
check_needs = "min(max(number, 1), 5)"

[rolls.main]
label = "Pool roll"
help = "A pool roll. Signed numbers add or take dice before the target is read off."
takes = ["dice", "target", "reduce", "rerolls", "match", "modifiers"]
value = "successes"
unit = ["success", "successes"]
pass_at = 1
tallies = ["successes"]
working = ["pool", "left"]
reading = [
  { when = "sure_success", say = "an automatic success" },
  { when = "sure_failure", say = "an automatic failure" },
  { when = "rolled", say = "{left|die|dice}" },
  { when = "rolled and needs < 6", say = "{needs} or more succeeds" },
  { when = "rolled and needs = 6", say = "6 succeeds" },
  { when = "rolled and rerolls = none", say = "no re-rolls" },
  { when = "rolled and rerolls = add", say = "matching dice go again and every face counts" },
  { when = "rolled and rerolls = replace", say = "matching dice go again and only last faces count" },
  { when = "rolled and match = pool and not rerolls = none", say = "held dice can match too" },
]

[rolls.check]
help = "One d6, at or under a number. A 1 always passes and a 6 always fails."
takes = ["number"]
value = "1d6 <= check_needs"
reading = "a check of 1 die, {check_needs} or less passes"

[[examples]]
text = "sensation 4"
about = "The preferred system: four dice need 4 or more."
faces = [2, 2, 5, 6, 4, 1]
value = 3
mean = "108/35"

[[examples]]
text = "sensation 5 reduce=2"
about = "Five dice set the target, and three are thrown."
faces = [4, 5, 6]
value = 2

[[examples]]
text = "sensation 4 target=very-easy rerolls=replace"
about = "The GM sets the target, and re-rolls replace."
faces = [1, 1, 5, 6, 2, 3]
value = 4

[[examples]]
text = "sensation.check 3"
about = "A check at 3."
odds = { true = "1/2" }

natural = [
  { when = "advantage and not disadvantage", then = "2d20kh1" },
  { when = "disadvantage and not advantage", then = "2d20kl1" },
  { then = "1d20" },
]
to_hit = "natural + bonus + modifiers"
attack = [
  { when = "natural = 1", then = "miss" },
  { when = "natural >= crit", then = "critical hit" },
  { when = "to_hit >= ac", then = "hit" },
  { then = "miss" },
]
dealt = [
  { when = "attack = critical hit", then = "max(damage + anew(damage) + plus, 0)" },
  { when = "attack = hit", then = "max(damage + plus, 0)" },
  { then = 0 },
]

fate = [
  { when = "saves.revived", then = "revives" },
  { when = "saves.failures >= 3", then = "dies" },
  { then = "stable" },
]

[outcomes]
attack = ["miss", "hit", "critical hit"]
fate = ["dies", "stable", "revives"]

[loops.saves]
start = { successes = 0, failures = 0, revived = false }
until = "revived or successes >= 3 or failures >= 3"

[loops.saves.turn]
save = "1d20"
revived = "save = 20"
successes = [{ when = "save > 1 and save < 20 and save + modifiers >= 10", then = "successes + 1" }, { then = "successes" }]
failures = [
  { when = "save = 1", then = "failures + 2" },
  { when = "save < 20 and save + modifiers < 10", then = "failures + 1" },
  { then = "failures" },
]

# Between two hands of one kind, the ranks of the best five cards decide, from the weightiest down.
playing = [
  { when = "not flush", then = "pool(hand)" },
  { when = "(hand).clubs >= 5", then = "hand only clubs" },
  { when = "(hand).diamonds >= 5", then = "hand only diamonds" },
  { when = "(hand).hearts >= 5", then = "hand only hearts" },
  { then = "hand only spades" },
]
# Among seven cards, the top of a straight is one of the three highest ranks.
highest = "playing kh1"
below_highest = "playing except highest"
next_highest = "below_highest kh1"
top_of_straight = [
  { when = "(playing run) < 5", then = 5 },
  { when = "(playing only>=(highest - 4) distinct) = 5", then = "highest" },
  { when = "(below_highest only>=(next_highest - 4) distinct) = 5", then = "next_highest" },
  { then = "below_highest except next_highest kh1" },
]
is_straight = "best = straight or best = straight flush"
rank = [
  { when = "is_straight", then = "top_of_straight" },
  { when = "flush or alike < 2", then = "highest" },
  { then = "hand height" },
]
others = "playing except rank"
second_rank = [
  { when = "is_straight", then = 0 },
  { when = "best = two pair or best = full house", then = "others height" },
  { then = "others kh1" },
]
kickers = "others except second_rank"
third_rank = [{ when = "best <= three of a kind or best = flush", then = "kickers kh1" }, { then = 0 }]
fourth_rank = [{ when = "best <= pair or best = flush", then = "kickers nth 2" }, { then = 0 }]
fifth_rank = [{ when = "best = high card or best = flush", then = "kickers nth 3" }, { then = 0 }]
`.split("\n");
