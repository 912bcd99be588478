//! What is known of everyday, household and programming words. The lists are model-written.
//!
//! A line is a family. Slashes part its members, which contrast with each other; the words of one
//! member are interchangeable in a request. A word stands once, in lower case and without
//! apostrophes. Regular inflections, and opposites made with a prefix, need no entry. Only hashes
//! of these words reach the binary.

/// Words that say nothing about which job is meant. The second member's are also common in other
/// languages, so they are no sign of English.
pub(super) const FILLERS: &str = "\
the my mine your you yours our ours his their them its it this that these those there here are were be been being \
does did doing done can could would should shall might must please pls plz kindly thanks thank with from about and \
what whats how hows when where wheres which who whos why have has had want wanna need like let lets just some any \
anything something get got give gimme take make turn switch flip toggle ahead now right away quickly again also \
really hey hello okay ok youre ive ill id into onto if know help able going gonna currently current bit little \
/ a an i im me we us he she is am was do will may to of for at by as or but so go hi u all s \
der das den dem eine einen ich mir mich mein meine meinen und ist bitte für el la los las un una mi por para que de \
le les une du des je mon ma mes il lo di che per mio mia het een ik mijn voor jeg og til det en um uma meu minha \
yang saya untuk bir lütfen";

/// Words that reverse a request.
pub(super) const NEGATIONS: &str = "\
dont never not without doesnt didnt isnt arent wasnt werent cant cannot wont shouldnt hasnt havent couldnt except \
/ no nicht kein keine ohne sans senza niet 不 别";

/// Quantities are the details of a request rather than its job.
pub(super) const NUMBERS: &str = "\
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen \
eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand half quarter oclock pm";

/// Requests that differ by these are different jobs, however the rest is worded.
pub(super) const OPPOSITES: &str = "\
on enable activate start begin launch play resume continue boot spin engage einschalten anschalten enciende allume \
accendi aan 开 / off disable deactivate stop halt end kill terminate quit exit abort shutdown disengage ausschalten \
apaga éteins spegni uit 关 / pause suspend hold / restart reboot relaunch bounce reload
add create set put insert append schedule book reserve generate / remove delete erase drop cancel clear wipe purge \
discard trash scrap teardown flush empty rid destroy prune clean cleanup / hide conceal / show display list view print see \
reveal
open reopen / close shut
up increase raise boost louder higher brighten brighter more bigger larger enlarge grow expand maximize maximise \
upward / down decrease lower reduce quieter softer dim dimmer darken darker less fewer smaller shrink collapse \
minimize minimise downward
in inside indoor / out outside outdoor
lock / unlock
mute silence / unmute
next forward skip / previous prev last back backward rewind prior
push / pull
upload / download
import / export
send / receive
login signin logon / logout signout logoff
attach / detach
join enter arrive arrival / leave depart departure
approve accept allow permit grant whitelist allowlist confirm / reject decline deny refuse block ban revoke forbid \
blacklist denylist
buy purchase order / sell
deposit / withdraw withdrawal
lend / borrow
pass succeed success successful green / fail failure broken red
heat warm warmer hot hotter heater / cool cooler cold colder chill
fast faster quicker accelerate / slow slower
before earlier early / after later late
first earliest oldest / latest newest recent
max maximum highest most largest biggest longest best / min minimum lowest least smallest shortest worst
high / low
top above / bottom below
ascending / descending
true / false
public / private
backup / restore
undo revert rollback / redo
merge combine squash / split separate
compress zip pack / decompress unzip unpack extract
wake awake / sleep asleep
income earning revenue / expense spending
credit / debit
incoming inbound / outgoing outbound
online / offline
busy / free
wet / dry
upgrade / downgrade
extend lengthen / shorten retract
fill / drain
freeze / thaw defrost
tighten / loosen
snooze / dismiss
acquire / relinquish
hire / fire
win / lose
plus / minus
multiply / divide
positive / negative
cheap cheaper cheapest / expensive
horizontal landscape / vertical portrait
uppercase / lowercase
clockwise / anticlockwise counterclockwise
automatic auto / manual
internal / external
long longer / short shorter
loud / quiet
new fresh / old stale
big large huge / small tiny";

/// Requests that differ by these, and little else, are different jobs.
pub(super) const SIBLINGS: &str = "\
kitchen / bedroom / bathroom restroom / lounge living / hall hallway corridor / porch / garage / office study / \
basement cellar / attic loft / garden yard backyard / patio terrace deck / dining / nursery / balcony / driveway / \
upstairs / downstairs / shed / pantry / guest
light lamp lighting bulb / tv television telly / fan / radio / blind shade shutter / curtain drape / door / window / \
gate / oven / dishwasher / dryer / kettle / fridge refrigerator / freezer / sprinkler / camera / wifi / bluetooth
mum mom mother mummy mommy mama / dad father daddy papa / sister / brother / wife / husband / son / daughter / \
grandma grandmother granny nan / grandpa grandfather grandad / aunt / uncle / boss manager
breakfast / brunch / lunch / dinner supper / dessert / snack
morning / afternoon / evening / night
weekday workday / weekend
hourly / daily / nightly / weekly / monthly / quarterly / yearly annual
sunrise dawn / sunset dusk
summer / winter / autumn / spring
north / south / east / west
front / rear
left / middle centre center
home / work / school / gym
coffee / tea
dog puppy / cat kitten
celsius centigrade / fahrenheit
checking chequing / savings
staging / production prod / dev development / qa / uat / sandbox / canary / preview
frontend / backend
client / server
local / remote
ios iphone / android / linux / macos mac
major / minor / patch
alpha / beta / stable
debug / release
unit / integration e2e / smoke
primary / replica secondary
chrome / firefox / safari
cpu / gpu / memory ram / disk disc
input / output
source / target destination
read / write
alarm / timer countdown / reminder remind
dark / bright
call ring phone dial telephone / text sms / email mail inbox
slack / discord / teams / whatsapp / telegram";

/// Members of these families are details of one job, until two wordings differing only by them
/// are both repeated. Most families are just one set of synonyms.
pub(super) const SYNONYMS: &str = "\
run execute exec trigger invoke perform kick rerun retry
deploy ship publish rollout deployment
build compile rebuild
test spec suite
fix repair mend correct resolve solve
check verify inspect examine validate review look
find search locate lookup seek hunt grep
change modify alter edit adjust tweak amend
update refresh renew bump increment
summarize summarise summary recap digest overview rundown brief briefing sum tldr
explain describe clarify
tell say
draft compose jot
reply respond answer response
copy duplicate clone
move transfer relocate shift
save store keep
sync synchronize synchronise
format formatter reformat prettify
lint linter
fetch grab retrieve obtain
notify alert ping notification
reschedule postpone delay defer
calculate compute
convert transform
pick choose select
suggest recommend suggestion recommendation
finish complete
track monitor watch tail follow
record log note
vacuum hoover
water irrigate
brew prepare cook
tidy organize organise sort arrange
refactor restructure rework rewrite
wash rinse scrub
navigate navigation route direction
rename relabel
tag label mark
analyze analyse analysis audit
benchmark bench
laundry washing
playlist mix
recipe dish
meal food
bike bicycle
fuel gas petrol
football soccer
folder directory dir
file document doc documentation
repo repository
dependency dep package library lib module
config configuration settings preference
database db
app application program
bug issue ticket defect
error exception problem fault
pr prs mr
main master trunk
env environment
auth authentication
info information detail
stats statistics metric
message msg chat discussion conversation thread
meeting appointment event
calendar agenda diary
task todo chore
photo picture pic image photograph
song tune music
movie film
weather forecast whether
temperature temp thermostat
news headline
volume sound audio
shopping grocery
shop supermarket
taxi cab ride
car vehicle
trip journey travel commute
holiday vacation pto
bin rubbish garbage
sofa couch
lawn grass
kid child children
doctor gp physician
workout exercise training
medicine medication meds pill vitamin
money fund
bill invoice
price cost fee charge
computer pc laptop machine
mobile cellphone cell
minute mins
hour hr
second sec
today todays tonight / tomorrow / yesterday
monday / tuesday / wednesday / thursday / friday / saturday / sunday
day / week / month / year
relaxing calm calming soothing
variable var
connect pair link
quick simple easy
favourite favorite fave
colour color
nearby near nearest closest
status state progress";
