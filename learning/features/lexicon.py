"""Small model-written lists of English words. They cover what a training corpus is too small to teach."""

from verbmotif.graph.lexicon import PRONOUNS, by_word
from verbmotif.loaders.syntax.english import words

# With the spoken forms, which only a tag tells from other words.
PERSONAL = PRONOUNS | by_word(we="'s \N{RIGHT SINGLE QUOTATION MARK}s", you="ya y' u", they="'em em")
DEFINITE = words("the this that these those")
RELATIVES = words("who whom which that what whoever whatever")
INDEFINITES = words(
    "something anything nothing everything someone anyone everyone somebody anybody nobody everybody one "
    "none some any all each both many much more most other another few several lot"
)

MALE = words(
    "man boy father dad daddy papa son brother husband uncle nephew grandfather grandpa grandson boyfriend "
    "guy gentleman king prince emperor duke lord sir mr mr. mister monk priest pope bishop abbot chairman "
    "spokesman businessman policeman congressman lad fellow dude groom widower master"
)
FEMALE = words(
    "woman girl mother mom mum mommy mama daughter sister wife aunt niece grandmother grandma granddaughter "
    "girlfriend lady queen princess empress duchess madam madame mrs mrs. ms ms. miss nun actress waitress "
    "chairwoman spokeswoman congresswoman bride widow mistress maid goddess"
)
PEOPLE = (
    MALE
    | FEMALE
    | words(
        "person people child kid baby parent friend neighbor neighbour cousin partner spouse sibling student "
        "pupil teacher professor doctor dr. nurse patient lawyer attorney judge justice defendant plaintiff "
        "witness officer official minister president senator governor mayor leader member citizen resident "
        "voter candidate worker employee employer boss manager director owner customer client user consumer "
        "buyer seller author writer reader editor reporter journalist artist actor singer player coach fan "
        "soldier captain general guard driver pilot passenger visitor tourist traveler traveller guest host "
        "stranger victim suspect prisoner researcher scientist scholar expert participant respondent speaker "
        "listener learner individual human adult teenager folk colleague farmer engineer designer developer "
        "agent secretary chief spokesperson critic protester investor analyst someone somebody anyone "
        "anybody everyone everybody nobody who whom god"
    )
)
MALE_NAMES = words(
    "aaron adam ahmed alan albert alexander alfred ali andrew anthony antonio arthur ben benjamin bill bob "
    "brian bruce carl carlos charles charlie christopher dan daniel dave david dennis dick donald douglas ed "
    "edward eric francis frank fred frederick gary george greg hans harold harry henry howard hugh ian ivan "
    "jack jacob james jason jeff jeffrey jeremy jesus jim jimmy joe johann john johnny jonathan jose joseph "
    "josh joshua juan justin karl keith ken kenneth kevin larry lawrence louis luis luke mark martin matt "
    "matthew michael mike mohammed muhammad nathan nicholas nick oliver omar otto patrick paul peter philip "
    "pierre ralph raymond richard rick robert roger ron ronald roy ryan samuel scott sean simon stephen "
    "steve steven ted thomas tim timothy todd tom tony victor vincent vladimir walter wayne william"
)
FEMALE_NAMES = words(
    "alice amanda amy angela ann anna anne ashley barbara beth betty carol caroline carolyn catherine "
    "charlotte christina christine claire clara cynthia deborah diana diane donna dorothy eleanor elizabeth "
    "ellen emily emma eva fatima grace hannah heather helen hillary irene isabel jane janet jennifer jenny "
    "jessica jill joan joyce judith judy julia julie karen kate katherine kathleen kathy katie kimberly laura "
    "lauren linda lisa liz louise lucy margaret maria marie marilyn martha mary megan melissa michelle molly "
    "nancy natalie nicole olivia pamela patricia rachel rebecca ruth sally sandra sara sarah sharon shirley "
    "sophia sophie stephanie sue susan teresa theresa victoria wendy"
)
TITLES = words(
    "mr mrs ms miss mister madam madame mme mlle monsieur sir lord lady dr doctor prof professor rev reverend "
    "captain capt colonel col major general gen lieutenant lt sergeant president senator sen rep governor gov "
    "mayor judge justice minister secretary chancellor king queen prince princess emperor duke duchess count "
    "countess pope bishop father mother aunt uncle cousin brother sister"
)
# Singular in form, and often "they" or "we".
GROUPS = words(
    "government company team group family police committee council court party army staff crew band board "
    "agency organization organisation department administration congress parliament union church school "
    "university community couple class crowd public firm bank jury state country nation military club"
)
SPEECH_VERBS = words(
    "say tell ask reply answer add explain state write note whisper shout cry call mutter murmur continue "
    "exclaim comment remark declare announce insist claim argue admit recall respond warn think wonder snap"
)
