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

format = 3
name = "dnd"
title = "Dungeons & Dragons"
keywords = ["D&D", "DnD 5e", "5e", "d20"]
about = "Checks and saves against a DC, attacks against armour class with their damage, and death saving throws."
credit = "Dungeons & Dragons (fifth edition) is by Wizards of the Coast. The mechanics are in our own words."
[parameters.bonus]
help = "What is added to the d20."
[parameters.dc]
label = "DC"
help = "The total that succeeds. Leave it out if the DM keeps it secret."
[parameters.ac]
label = "Armour class"
help = "The total that hits. Without it, the roll gives only the total to hit."
[parameters.damage]
label = "Damage dice"
help = "The dice of damage, which a critical hit throws twice."
type = "roll"
[parameters.plus]
label = "Damage bonus"
help = "What is added to the damage, once."
[parameters.crit]
label = "Critical from"
help = "The lowest natural roll that is a critical hit."
default = 20
[parameters.advantage]
help = "Keep the better of two d20."
[parameters.disadvantage]
help = "Keep the worse of two d20. With advantage too, neither applies."
total = "natural + bonus + modifiers"
result = [{ when = "total >= dc", then = "success" }, { then = "failure" }]
damage_again = "anew(damage)"
  { when = "attack = critical hit", then = "max(damage + damage_again + plus, 0)" },
result = ["failure", "success"]
natural = "{}"
damage = "damage {}"
damage_again = "critical {}"
save = "saves"
label = "Check or save"
help = "An ability check or a saving throw. A natural 1 or 20 changes nothing. Signed numbers change the total."
takes = ["bonus", "dc", "advantage", "disadvantage", "modifiers"]
value = "result"
tallies = ["total"]
compare = "total"
pass_at = "success"
steps = []
contests = ["opposed", "team"]
  { say = "d20{bonus + modifiers|+|-} against DC {dc}" },
  { when = "advantage and not disadvantage", say = "with advantage" },
  { when = "disadvantage and not advantage", say = "with disadvantage" },
verdict = "{result} ({total})"
[rolls.main.without.dc]
value = "total"
  { say = "d20{bonus + modifiers|+|-}" },
verdict = "total {total}"
[rolls.attack]
help = "The damage that an attack deals: 0 on a miss. Signed numbers change the roll to hit."
takes = ["bonus", "ac", "damage", "plus", "crit", "advantage", "disadvantage", "modifiers"]
value = "dealt"
unit = ["damage", "damage"]
tallies = ["attack"]
contests = []
  { say = "d20{bonus + modifiers|+|-} against AC {ac}" },
  { say = "for {damage}{plus|+|-} damage" },
  { when = "not crit = 20", say = "critical from {crit}" },
verdict = [
  { when = "natural = 1", say = "miss (natural 1)" },
  { when = "natural > 1 and attack = miss", say = "miss ({to_hit})" },
  { when = "attack = hit", say = "hit ({to_hit}) for {dealt} damage" },
  { when = "attack = critical hit", say = "critical hit (natural {natural}) for {dealt} damage" },
[rolls.attack.without.ac]
takes = ["bonus", "crit", "advantage", "disadvantage", "modifiers"]
value = "to_hit"
tallies = ["to_hit"]
  { say = "d20{bonus + modifiers|+|-} to hit an unknown AC" },
  { say = "{to_hit} to hit" },
  { when = "natural = 1", say = "but a natural 1 misses" },
  { when = "natural > 1 and natural >= crit", say = "and a natural {natural} is a critical hit" },
[rolls.death]
label = "Death saves"
help = "A d20 each turn, until three successes or three failures. Signed numbers change each save."
takes = ["modifiers"]
value = "fate"
pass_at = "stable"
reading = "death saves of {10 - modifiers} or more on a d20, a 1 fails twice and a 20 revives"
  { when = "saves.revived", say = "back up with 1 hit point (natural 20)" },
  { when = "not saves.revived", say = "{fate}" },
  { when = "not saves.revived", with = "{saves.successes|success|successes}" },
  { when = "not saves.revived", with = "{saves.failures|failure|failures}" },
text = "dnd 5 dc=15"
about = "10 and 5 meet the DC."
faces = [10]
value = "success"
text = "dnd +5 dc=15 disadvantage"
about = "The worse d20 stands."
faces = [18, 9]
value = "failure"
text = "dnd.attack 7 ac=15 damage=(2d6) plus=4"
about = "A natural 20 throws the 2d6 twice. A d20 misses on 1 to 7."
faces = [20, 3, 4, 1, 6]
value = 18
odds = { 0 = "7/20" }
text = "dnd.attack 5 ac=18 damage=(1d8) plus=3 advantage"
about = "With advantage, both d20 must be 12 or less to miss."
faces = [4, 13, 5]
value = 8
odds = { 0 = "9/25" }
text = "dnd.attack 7"
about = "With no armour class, the roll gives the total to hit."
faces = [12]
value = 19
text = "dnd.death"
about = "A success, a 1 that fails twice, and a third failure."
faces = [12, 1, 9]
value = "dies"
about = "Three saves of 10 or more."
faces = [10, 4, 15, 19]
value = "stable"
about = "A natural 20 ends it."
faces = [4, 20]
value = "revives"
name = "onering"
title = "The One Ring"
keywords = ["TOR", "Lord of the Rings", "Middle-earth"]
A feat die and some d6 are added up against a target number. The rune succeeds outright, and the eye counts 0. One 6
makes a success great, and two make it extraordinary."""
credit = "The One Ring (second edition) is by Francesco Nepitello and Marco Maggi, and published by Free League. The mechanic is in our own words."
rulings = ["The rune has no number, so it adds nothing to the total."]
label = "Success dice"
help = "The d6 from the skill's rating."
label = "Target number"
help = "The total that succeeds."
[parameters.favoured]
help = "Keep the better of two feat dice."
[parameters.ill]
label = "Ill-favoured"
help = "Keep the worse of two feat dice. If the roll is favoured too, neither applies."
[parameters.weary]
help = "A d6 of 1 to 3 counts 0."
[parameters.miserable]
help = "The eye fails, whatever the total."
# The rune's 11 only ranks it above the 10.
[dice.feat]
faces = ["eye", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, { shows = "rune", value = 11 }]
dice = "max(rating + modifiers, 0)"
feat_die = [
  { when = "favoured and not ill", then = "2d feat kh1" },
  { when = "ill and not favoured", then = "2d feat kl1" },
  { then = "1d feat" },
success_dice = "(dice)d6"
has_rune = "feat_die = 11"
is_doomed = "miserable and feat_die = 0"
feat_number = [{ when = "has_rune", then = 0 }, { then = "feat_die" }]
counted = [{ when = "weary", then = "success_dice only>=4" }, { then = "success_dice" }]
total = "feat_number + counted"
sixes = "success_dice count=6"
result = [
  { when = "is_doomed or (total < target and not has_rune)", then = "failure" },
  { when = "sixes >= 2", then = "extraordinary success" },
  { when = "sixes = 1", then = "great success" },
  { then = "success" },
result = ["failure", "success", "great success", "extraordinary success"]
feat_die = "feat die"
success_dice = "success dice"
rune = "ᚠ"
eye = "◉"
label = "Skill roll"
help = "The feat die, and then the success dice. Signed numbers add or take success dice."
takes = ["rating", "target", "favoured", "ill", "weary", "miserable", "modifiers"]
marks = ["feat_die", "counted"]
  { say = "a feat die and {dice|success die|success dice} against {target}" },
  { when = "favoured and not ill", say = "favoured" },
  { when = "ill and not favoured", say = "ill-favoured" },
  { when = "weary", say = "weary" },
  { when = "miserable", say = "miserable" },
  { when = "has_rune", say = "{result}, by the rune" },
  { when = "is_doomed", say = "{result}, by the eye" },
  { when = "not has_rune and not is_doomed", say = "{result} ({total})" },
  { when = "feat_die = 0 and not miserable", with = "the eye" },
[rolls.main.without.target]
  { say = "a feat die and {dice|success die|success dice}" },
  { say = "total {total}" },
  { when = "has_rune", say = "and the rune succeeds" },
  { when = "is_doomed", say = "but the eye fails" },
  { with = "{sixes|a six|sixes}" },
text = "onering 2 target=14"
about = "7, 4 and 3 meet the target."
faces = [7, 4, 3]
text = "onering 2 target=14 weary"
about = "The 3 counts 0."
text = "onering 2 target=14 favoured"
about = "The rune is kept, and there is one 6."
faces = [9, "rune", 6, 1]
value = "great success"
text = "onering 3 target=14"
about = "The eye counts 0, and there are two 6s."
faces = ["eye", 6, 6, 2]
value = "extraordinary success"
text = "onering 3 target=14 miserable"
about = "The same dice fail a miserable hero."
name = "poker"
title = "Poker"
keywords = ["cards", "Texas hold 'em"]
about = "The best hand of five among five to seven cards from a deck of 52. An ace is high or low."
credit = "Poker is a traditional game."
[parameters.cards]
help = "How many cards are dealt."
default = 5
[decks.deck]
suits = ["clubs", "diamonds", "hearts", "spades"]
ranks = [
  2, 3, 4, 5, 6, 7, 8, 9, 10,
  { shows = "jack", value = 11 },
  { shows = "queen", value = 12 },
  { shows = "king", value = 13 },
  { shows = "ace", value = 14 },
hand = "draw cards from deck"
alike = "hand matches"
pairs = "hand sets"
in_a_row = "hand run"
of_one_suit = "hand size by suit"
# The ace is low only in the wheel: ace, 2, 3, 4, 5.
of_the_wheel = "hand only{14, 2 to 5} distinct"
straight = "in_a_row >= 5 or of_the_wheel >= 5"
flush = "of_one_suit >= 5"
in_a_row_of_one_suit = "hand run by suit"
of_the_wheel_in_one_suit = "hand only{14, 2 to 5} distinct by suit"
straight_flush = "in_a_row_of_one_suit >= 5 or of_the_wheel_in_one_suit >= 5"
  { when = "flush and straight_flush", then = "straight flush" },
  { when = "alike >= 4", then = "four of a kind" },
  { when = "alike >= 3 and pairs >= 2", then = "full house" },
  { when = "flush", then = "flush" },
  { when = "straight", then = "straight" },
  { when = "alike >= 3", then = "three of a kind" },
  { when = "pairs >= 2", then = "two pair" },
  { when = "alike >= 2", then = "pair" },
  { then = "high card" },
[bands.top_card]
of = "rank"
three = 3
seven = 7
eight = 8
jack = 11
queen = 12
king = 13
[bands.main_cards]
threes = 3
fours = 4
fives = 5
sixes = 6
sevens = 7
eights = 8
nines = 9
tens = 10
jacks = 11
queens = 12
kings = 13
aces = 14
[bands.other_cards]
of = "second_rank"
best = ["high card", "pair", "two pair", "three of a kind", "straight", "flush", "full house", "four of a kind", "straight flush"]
hand = "hand"
third_rank = "kicker"
fourth_rank = "next kicker"
fifth_rank = "last kicker"
ace = "A"
king = "K"
queen = "Q"
jack = "J"
clubs = "♣"
diamonds = "♦"
hearts = "♥"
spades = "♠"
label = "Deal"
help = "The kind of the best five cards."
takes = ["cards"]
value = "best"
tiebreak = ["rank", "second_rank", "third_rank", "fourth_rank", "fifth_rank"]
reading = "the best five of {cards} cards"
marks = []
  { when = "best = high card", say = "high card, {top_card}" },
  { when = "best = pair", say = "pair of {main_cards}" },
  { when = "best = two pair", say = "two pair, {main_cards} and {other_cards}" },
  { when = "best = three of a kind or best = four of a kind", say = "{best}, {main_cards}" },
  { when = "best = full house", say = "full house, {main_cards} full of {other_cards}" },
  { when = "best = straight flush and rank = 14", say = "royal flush" },
  { when = "best = straight or best = flush or (best = straight flush and rank < 14)", say = "{best}, {top_card} high" },
text = "poker 5"
about = "The wheel. Of the 2,598,960 hands, 624 are four of a kind."
faces = ["ace of clubs", "2 of hearts", "3 of hearts", "4 of spades", "5 of clubs"]
value = "straight"
odds = { "four of a kind" = "624/2598960" }
text = "poker 7"
about = "Two sets of three are a full house."
faces = ["9 of clubs", "9 of hearts", "9 of spades", "king of clubs", "king of hearts", "king of spades", "2 of clubs"]
value = "full house"
text = "poker 5 vs poker 5"
about = "Both hold a pair of 9s and an ace, and the queen beats the jack."
faces = [
  "9 of clubs", "9 of hearts", "ace of spades", "queen of clubs", "2 of clubs",
  "9 of spades", "9 of diamonds", "ace of hearts", "jack of clubs", "10 of clubs",
about = "Nothing but a king."
faces = ["king of clubs", "9 of hearts", "7 of spades", "4 of diamonds", "2 of clubs"]
value = "high card"
about = "A pair of aces."
faces = ["ace of spades", "ace of hearts", "king of spades", "9 of clubs", "7 of diamonds"]
value = "pair"
about = "Jacks and fours."
faces = ["jack of clubs", "jack of hearts", "4 of spades", "4 of diamonds", "2 of clubs"]
value = "two pair"
about = "Three 7s."
faces = ["7 of clubs", "7 of hearts", "7 of spades", "king of diamonds", "2 of clubs"]
value = "three of a kind"
about = "Five hearts."
faces = ["queen of hearts", "9 of hearts", "7 of hearts", "4 of hearts", "2 of hearts"]
value = "flush"
about = "All the 3s."
faces = ["3 of clubs", "3 of diamonds", "3 of hearts", "3 of spades", "king of clubs"]
value = "four of a kind"
about = "Five spades in a row."
faces = ["5 of spades", "6 of spades", "7 of spades", "8 of spades", "9 of spades"]
value = "straight flush"
name = "savage"
title = "Savage Worlds"
keywords = ["SWADE", "SW", "Deadlands"]
Throw a trait die and a wild d6. A die that shows its top face is thrown again and added to itself.
Take the higher die: 4 succeeds, and each further 4 is a raise. Two 1s are a critical failure."""
credit = "Savage Worlds is by Pinnacle Entertainment Group. The mechanic is in our own words."
[parameters.sides]
label = "Trait die"
help = "The trait's die. Past a d12, add a modifier."
values = ["d4", "d6", "d8", "d10", "d12"]
help = "The total that succeeds, such as a Parry."
default = 4
[parameters.extra]
label = "No wild die"
help = "An Extra throws the trait die alone."
# !! throws a die again on its top face, and adds the new face to it.
trait = "1d(sides)!!"
wild_die = "1d6!!"
best_die = [{ when = "extra", then = "trait" }, { then = "max(trait, wild_die)" }]
total = "best_die + modifiers"
# A die that was thrown again is worth more than 1, so these are the first faces.
both_ones = "not extra and trait = 1 and wild_die = 1"
# The first line that fits is the one that counts.
  { when = "both_ones", then = "critical failure" },
  { when = "total < target", then = "failure" },
  { when = "total < target + 4", then = "success" },
  { then = "success with raises" },
# floor rounds down.
raises = [
  { when = "result = success with raises", then = "floor((total - target) / 4)" },
# From worst to best.
result = ["critical failure", "failure", "success", "success with raises"]
trait = "trait {}"
wild_die = "wild die"
explodes = "aces"
# "savage 8" says how the roll went, and counts its raises.
label = "Trait roll"
help = "A trait roll. Signed numbers change the total."
takes = ["sides", "target", "extra", "modifiers"]
tallies = ["total", "raises"]
marks = ["best_die"]
  { when = "extra", say = "d{sides}{modifiers|+|-} with no wild die" },
  { when = "not extra", say = "d{sides} and wild die{modifiers|+|-}" },
  { say = "against {target}" },
  { when = "result = critical failure", say = "critical failure (two 1s)" },
  { when = "result = failure or result = success", say = "{result} ({total})" },
  { when = "raises > 0", say = "success with {raises|a raise|raises} ({total})" },
# "savage.raises 8" asks about the raises, so that they have odds of their own.
[rolls.raises]
help = "The number of raises. Signed numbers change the total."
value = "raises"
unit = ["raise", "raises"]
tallies = ["total", "result"]
text = "savage 8"
about = "The d8 shows 5 and the wild die 2."
faces = [5, 2]
odds = { "critical failure" = "1/48", failure = "1/6", success = "163/288" }
text = "savage.raises 8"
about = "The d8 shows 8 and then 5, and the wild die 2. That is 13: two raises."
faces = [8, 5, 2]
odds = { 0 = "217/288" }
text = "savage 6 +3[expert]"
about = "Two 1s are a critical failure, though the total is 4."
faces = [1, 1]
value = "critical failure"
odds = { "critical failure" = "1/36", failure = 0 }
text = "(savage 4) >= success"
about = "A d4 fails three times in four, and the wild die half the time."
odds = { false = "3/8", true = "5/8" }
text = "savage d8 target=6"
about = "Against a Parry of 6, 10 is one raise."
faces = [8, 2, 3]
value = "success with raises"
text = "savage d6 extra"
about = "An Extra has no wild die, so a 1 only fails."
faces = [1]
name = "shadowrun"
title = "Shadowrun"
keywords = ["SR5"]
Throw some d6: each 5 or 6 is a hit. If more than half of the dice show 1 it is a glitch, and a
critical glitch if there is no hit."""
credit = "Shadowrun (fifth edition) is published by Catalyst Game Labs. The mechanic is in our own words."
[parameters.size]
[parameters.limit]
help = "The most hits that count. Leave it out when you spend Edge."
[parameters.threshold]
help = "The hits that succeed."
default = 1
dice = "max(size + modifiers, 0)"
# The dice are thrown once. Every rule that says "thrown" looks at those same dice.
thrown = "(dice)d6"
all_hits = "thrown count>=5"
hits = [{ when = "limit > 0", then = "min(all_hits, limit)" }, { then = "all_hits" }]
ones = "thrown count=1"
glitched = "ones > dice / 2"
glitch = [
  { when = "glitched and hits = 0", then = "critical glitch" },
  { when = "glitched", then = "glitch" },
  { then = "no glitch" },
glitch = ["critical glitch", "glitch", "no glitch"]
scores = "hit"
# "shadowrun 6" counts the hits, and says whether the same dice glitched.
label = "Test"
help = "The number of hits. Signed numbers add or take dice."
takes = ["size", "limit", "threshold", "modifiers"]
value = "hits"
unit = ["hit", "hits"]
pass_at = "threshold"
tallies = ["hits", "glitch"]
working = ["dice"]
marks = ["all_hits"]
contests = ["opposed", "team", "task"]
  { say = "{dice|die|dice}, 5 or 6 is a hit" },
  { when = "limit > 0", say = "limit {limit}" },
  { when = "threshold > 1", say = "threshold {threshold}" },
  { when = "hits > 0", say = "{hits|hit|hits}" },
  { when = "hits = 0", say = "no hits" },
  { when = "all_hits > hits", say = "and {all_hits - hits} lost to the limit" },
  { when = "threshold > 1 and hits >= threshold", say = "a success" },
  { when = "threshold > 1 and hits < threshold", say = "{threshold - hits} short" },
  { when = "glitched", with = "a {glitch}" },
# "shadowrun.glitch 6" asks about the glitch, so that it has odds of its own.
[rolls.glitch]
help = "Whether the pool glitches."
takes = ["size", "limit", "modifiers"]
value = "glitch"
tallies = ["hits", "ones"]
reading = "{dice|die|dice}, a glitch if more than half show 1, critical with no hit"
verdict = [{ say = "{glitch}" }, { with = "{ones|one|ones}" }, { with = "{hits|hit|hits}" }]
text = "shadowrun 3"
about = "Two hits. Each die hits one time in three."
faces = [5, 6, 2]
odds = { 0 = "8/27", 1 = "4/9", 2 = "2/9", 3 = "1/27" }
text = "shadowrun.glitch 3"
about = "Two 1s in three dice, with a hit."
faces = [1, 1, 5]
odds = { "critical glitch" = "5/108", "glitch" = "1/36", "no glitch" = "25/27" }
text = "shadowrun.glitch 4"
about = "Exactly half is not a glitch."
faces = [1, 1, 2, 3]
value = "no glitch"
text = "shadowrun.glitch 4 -1[wounded]"
about = "One die fewer, and the same 1s are a critical glitch."
faces = [1, 1, 2]
value = "critical glitch"
text = "shadowrun 6 limit=2"
about = "Of four hits, two are lost."
faces = [5, 6, 2, 5, 6, 1]
name = "vampire"
title = "Vampire: The Masquerade"
keywords = ["V5", "VtM"]
about = "A pool of d10, of which some are hunger dice. Pairs of 10s are critical, and hunger makes a mess."
credit = "Vampire: The Masquerade (fifth edition) is by White Wolf. The mechanic is in our own words."
help = "The dice in the pool, hunger dice included."
[parameters.hunger]
help = "How many of the dice are hunger dice."
[parameters.difficulty]
help = "The successes that win. Leave it out if the Storyteller keeps it secret."
total_dice = "max(dice + modifiers, 0)"
hungry = "min(hunger, total_dice)"
regular_dice = "(total_dice - hungry)d10"
hunger_dice = "(hungry)d10"
all_dice = "pool(regular_dice, hunger_dice)"
hits = "all_dice count>=6"
tens = "all_dice count=10"
pairs = "floor(tens / 2)"
successes = "hits + 2 * pairs"
hunger_ones = "hunger_dice count=1"
hunger_tens = "hunger_dice count=10"
  { when = "successes < difficulty and hunger_ones > 0", then = "bestial failure" },
  { when = "successes < difficulty", then = "failure" },
  { when = "pairs > 0 and hunger_tens > 0", then = "messy critical" },
  { when = "pairs > 0", then = "critical" },
result = ["bestial failure", "failure", "success", "messy critical", "critical"]
regular_dice = "regular"
hunger_dice = "hunger"
scores = "success"
help = "Regular dice, and then hunger dice. Signed numbers add or take dice."
takes = ["dice", "hunger", "difficulty", "modifiers"]
compare = "successes"
marks = ["hits"]
  { say = "{total_dice|die|dice}" },
  { when = "hungry > 0", say = "{hungry} of them hunger" },
  { say = "6 or more succeeds" },
  { say = "against difficulty {difficulty}" },
  { when = "result = failure and successes = 0", say = "total failure" },
  { when = "not (result = failure and successes = 0)", say = "{result}" },
  { with = "{successes|success|successes}" },
  { when = "result >= success", with = "a margin of {successes - difficulty}" },
[rolls.main.without.difficulty]
  { say = "against an unknown difficulty" },
  { say = "{successes|success|successes}" },
  { when = "pairs > 0 and hunger_tens > 0", say = "a messy critical if it wins" },
  { when = "pairs > 0 and hunger_tens = 0", say = "a critical if it wins" },
  { when = "hunger_ones > 0", say = "a bestial failure if it fails" },
help = "Tap an attribute and pick a skill. Your Hunger goes into the pool by itself."
[sheet.fields.attributes]
type = "ratings"
each = "attribute"
names = [
  "Strength", "Dexterity", "Stamina", "Charisma", "Manipulation", "Composure", "Intelligence", "Wits", "Resolve",
default = 2
[sheet.fields.skills]
each = "skill"
example = "Stealth"
[sheet.fields.hunger]
track = true
[sheet.values]
health = { is = "stamina + 3" }
[sheet.resources.willpower]
full = "composure + resolve"
refresh = "never"
[sheet.options.with]
label = "Skill"
from = "skills"
gives = "dice"
[sheet.options.difficulty]
gives = "difficulty"
[sheet.rolls.test]
for_each = "attributes"
sets = { dice = "attribute", hunger = "hunger" }
text = "vampire 4 hunger=1 difficulty=3"
about = "Two 10s are four successes, and one is on the hunger die."
faces = [10, 3, 2, 10]
value = "messy critical"
text = "vampire 1 hunger=1 difficulty=1"
about = "A lone hunger die."
odds = { "bestial failure" = "1/10", failure = "2/5", success = "1/2" }
text = "vampire 4 hunger=1"
about = "With no difficulty, the roll gives its successes."
about = "Two 10s on regular dice."
faces = [10, 10, 2, 3]
value = "critical"
about = "Three dice show 6 or more."
faces = [6, 7, 2, 9]
about = "One short."
faces = [6, 7, 1, 2]
about = "One short, with a 1 on the hunger die."
faces = [6, 7, 2, 1]
value = "bestial failure"
`.split("\n");
