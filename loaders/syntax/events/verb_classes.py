"""English verbs by the arguments and clauses that they take, where more than one rule asks."""

from verbmotif.loaders.syntax.english import ADDRESSEE_VERBS, words

# Used without an object far more often than with one, or in the passive.
INTRANSITIVE = words(
    "abound abstain accede account ache acquiesce act adhere agree alight allude amount apologize appeal appear "
    "argue arise arrive aspire assent audition awake backfire balk bark bawl be beam beckon become behave bellow "
    "belong blaze blink bloom blossom blush boast bow brag bristle brood bulge burst bustle campaign capitulate "
    "care cease chat chatter chime chirp chuckle clamber clash climb cling coincide collaborate collapse collide "
    "come comment compete complain comply concentrate concur condescend conform consent consist conspire contend "
    "continue converse cooperate correspond costar cough crash crawl creep crouch crumble cry culminate dance dart "
    "dash dawn debut decline defect demur depart depend descend desist despair deteriorate die differ dine disagree "
    "disappear dismount dive diverge doze drift droop dwell dwindle elope embark emerge emigrate enlist enroll "
    "ensue err erupt evaporate evolve excel exclaim exist experiment expire explode fade fail faint fall falter "
    "fare fight flare flee flicker flinch flirt flit flock flounder flourish flow flutter fly fret frown fumble "
    "function gallop gape gasp gaze giggle glance glare gleam glide glisten gloat glow go graduate grieve grin "
    "groan grope grow growl grumble grunt happen hasten hesitate hobble hop hover howl huddle hurry immigrate "
    "inquire insist interfere intervene joke journey jump kneel labor lag land languish lapse last laugh lean leap "
    "lecture lie limp linger listen live long look loom lunge lurch lurk march marvel materialize matriculate "
    "matter meditate migrate moan move muse mutiny nestle nod object occur opt originate panic pant part "
    "participate pause peep peer perish persevere persist plummet plunge pounce prance pray premiere preside "
    "prevail proceed progress prosper protest prowl quarrel quiver rage ramble range rave react reappear rebel "
    "rebound recede recoil recur reel refer refrain reign rejoice relapse relent relocate rely remain reminisce "
    "remonstrate repent reply reside resign resort respond rest result retaliate retire retreat return revel revert "
    "revolt revolve ride rise roam roar rumble rummage run rush sail saunter scoff scowl scramble scream secede "
    "seem serve settle shine shiver shout shriek shrink shrug shudder sidle sigh sink sit sleep slide slip slump "
    "smile snarl sneer sneeze snore snort soar sob sound sparkle speak specialize spring squeak stagger stand star "
    "stare start stay stem step stoop stop stray stride strive stroll struggle stumble subside succeed succumb "
    "surge surrender survive sway swerve swim swoop sympathize talk tarry tend testify thrive throb tiptoe toil "
    "totter tramp travel tremble triumph trot trudge tumble turn twinkle vanish vary venture volunteer vote waddle "
    "wade wail wait wake walk wallow wander wane waver weep whimper whine whisper whistle wince wink wonder work "
    "writhe yawn yearn yell"
)
# Without an object, they too are active more often than passive.
MOSTLY_ACTIVE = INTRANSITIVE | words(
    "add admit advance answer apply ask attempt begin believe claim close confess contribute convert decide "
    "divorce drop end enter escape expand explain feel finish help hope increase join learn leave lose manage "
    "marry meet mention open operate pass perform plan play plead practice promise quit realize recover refuse "
    "remarry say score seek spread state study suffer switch threaten tour train try want win wish withdraw"
)
# The object in "left and took the key" is not theirs.
SELF_SUFFICIENT = (
    MOSTLY_ACTIVE
    | words("sing eat drink think knock swear undress dress bend breathe dream kneel lie call shave wash")
) - words("meet win lose play perform study help learn open close train")
# Their object is to do what the infinitive says, wherever a parser hangs that: "sent him to Rome to study".
DIRECTING = ADDRESSEE_VERBS | words(
    "force order enable invite require beg compel oblige inspire prompt challenge command forbid induce motivate "
    "pressure hire send appoint elect authorize empower tempt entice request direct bid entreat implore sentence "
    "condemn commission assign train summon dispatch select recruit petition press exhort constrain dispose "
    "delegate nominate engage coax dare enjoin beseech provoke spur"
)
# With these too, an infinitive right after the object is about it.
WITH_OBJECT_AND_INFINITIVE = DIRECTING | words(
    "want need expect get help lead like prefer wish believe consider find know trust push drive choose suppose "
    "declare understand intend mean desire suffer leave influence interpret judge presume assume"
)
# "Kept him from leaving": he is the one to leave, and does not.
HINDERING = words("prevent stop keep bar ban prohibit forbid deter dissuade restrain hinder save")
# They tag a quotation, and so may stand before their subject.
SPEECH = words(
    "say ask reply answer cry exclaim add continue whisper shout murmur mutter remark observe respond return "
    "retort rejoin inquire demand declare explain insist repeat resume write note argue suggest admit agree "
    "announce begin conclude interrupt interpose plead protest pursue think warn recall claim complain report "
    "scream sigh sob stammer urge beg call gasp growl groan laugh roar snap yell"
)
# Participles that have become prepositions.
PREPOSITIONAL = words("respecting regarding concerning including according excepting")
