"""English verbs by the arguments and clauses that they take, where more than one rule asks."""

from verbmotif.loaders.syntax.english import words

# Used without an object far more often than with one, or in the passive.
INTRANSITIVE = words(
    "account ache act agree allude amount apologize appeal appear argue arise arrive aspire assent awake bark be "
    "become behave belong blush boast bow burst campaign care cease chuckle clash climb coincide collaborate "
    "collapse come comment compete complain comply concentrate concur consent consist contend continue "
    "correspond costar crash crawl creep cry culminate dance dash debut decline defect depart depend descend die "
    "differ dine disagree disappear drift dwell embark emerge emigrate enlist enroll erupt evolve excel exclaim "
    "exist experiment expire explode fade fail faint fall fare fight flee flourish flow fly gasp gaze glance glow "
    "go graduate grin groan grow growl grumble happen hasten hesitate hop hurry immigrate inquire insist interfere "
    "intervene joke journey jump kneel labor land last laugh lean leap lecture lie linger listen live long look "
    "march marvel matter matriculate migrate move muse nod object occur opt originate part participate pause "
    "perish persist plunge pray premiere preside prevail proceed progress prosper protest quarrel rage range react "
    "reappear rebel refer reign rejoice relocate rely remain reply reside resign respond rest result retire "
    "retreat return revolve ride rise roar run rush sail scream seem serve settle shine shout shrink sigh sink sit "
    "sleep slide slip smile sob sound speak specialize spring stagger stand star stare start stay stem step stoop "
    "stop stroll struggle stumble succeed succumb surrender survive swim talk tend testify thrive travel tremble "
    "turn vanish vary venture volunteer vote wait wake walk wander wane weep whisper wonder work yell"
)
# Without an object, they too are active more often than passive.
MOSTLY_ACTIVE = INTRANSITIVE | words(
    "add admit advance answer apply ask attempt begin believe claim close confess contribute convert decide "
    "divorce drop end enter escape expand explain feel finish help hope increase join learn leave lose manage "
    "marry meet mention open operate pass perform plan play plead practice promise quit realize recover refuse "
    "remarry say score seek spread state study suffer switch threaten tour train try want win wish withdraw"
)
# The object in "left and took the key" is not theirs.
SELF_SUFFICIENT = (MOSTLY_ACTIVE | words("sing eat drink think knock")) - words(
    "meet win lose play perform study help learn open close train"
)
# They tag a quotation, and so may stand before their subject.
SPEECH = words(
    "say ask reply answer cry exclaim add continue whisper shout murmur mutter remark observe respond return "
    "retort rejoin inquire demand declare explain insist repeat resume write note argue suggest admit agree "
    "announce begin conclude interrupt interpose plead protest pursue think warn recall claim complain report "
    "scream sigh sob stammer urge beg call gasp growl groan laugh roar snap yell"
)
# Participles that have become prepositions.
PREPOSITIONAL = words("respecting regarding concerning including according excepting")
