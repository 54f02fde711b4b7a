"""English words for people. The lists are model-written, and add to those that the ports' features read."""

from verbmotif.graph.lexicon import by_word
from verbmotif.graph.names import FEMALE, MALE, TITLES
from verbmotif.learning.features import lexicon
from verbmotif.loaders.syntax.english import words


def _gendered(male: frozenset[str], female: frozenset[str]) -> dict[str, str]:
    return dict.fromkeys(male, MALE) | dict.fromkeys(female, FEMALE)


TITLE_GENDERS = {title: gender for title, gender in TITLES.items() if gender}
UNMARRIED = words("miss mlle mademoiselle signorina fraulein fräulein")
SUFFIXES = words("jr sr junior senior ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xxiii")
# Before a name, and no part of it.
EPITHETS = words("poor dear little old young good oh o ah yes no well dearest esq")
# A name with one of these last is no person's.
NO_PERSON = words(
    "university college school academy institute street road avenue square court hall house park place lane "
    "castle palace abbey church cathedral hotel inn theatre theater museum library hospital river lake bay island "
    "sea valley mountain county city state states kingdom republic empire company corporation inc corp co ltd "
    "group bank club party committee council department office society association union league army navy war "
    "award prize cup championship festival games records press times post journal magazine news review show act "
    "center centre station bridge building foundation orchestra band team lodge manor farm grange gardens"
)
# Before a ship's name.
SHIPS = words(
    "hms uss ss rms mv hmas hmcs sms h.m.s. u.s.s. s.s. aboard ship flagship warship battleship starship steamship "
    "steamer liner frigate schooner sloop brig cruiser destroyer submarine yacht tanker vessel"
)
NO_NAMES = words(
    "monday tuesday wednesday thursday friday saturday sunday january february july september october november "
    "december christmas easter heaven english french spanish irish british latin chapter eh ay aye nay alas thankee"
)
# With an article, each is a person.
NATIONALS = words(
    "american african arab asian australian austrian belgian canadian catholic christian dane democrat egyptian "
    "european german greek hindu hungarian indian italian jew mexican muslim norwegian persian pole protestant "
    "quaker republican roman russian scot sikh spaniard swede turk yankee"
)

NOUN_GENDERS = _gendered(
    lexicon.MALE - words("priest monk bishop abbot chairman")
    | words(
        "monk abbot stepfather stepson godfather father-in-law son-in-law brother-in-law half-brother fiancé "
        "bachelor chap bloke nobleman clergyman coachman footman butler valet waiter landlord earl baron squire "
        "knight englishman frenchman irishman scotsman schoolboy monsieur signor signore sultan tsar friar pa "
        "horseman bridegroom schoolmaster"
    ),
    lexicon.FEMALE
    | words(
        "stepmother stepdaughter godmother mother-in-law daughter-in-law sister-in-law half-sister fiancée "
        "spinster maiden damsel lass governess hostess landlady countess baroness heiress heroine matron dame "
        "englishwoman frenchwoman businesswoman noblewoman gentlewoman schoolgirl housewife housemaid mamma ma "
        "ma'am granny auntie mademoiselle signora signorina abbess ballerina witch schoolmistress"
    ),
)
KIN = words(
    "father mother son daughter brother sister wife husband uncle aunt nephew niece cousin grandfather "
    "grandmother grandson granddaughter stepfather stepmother child widow"
)
PERSON_NOUNS = (
    lexicon.PEOPLE - lexicon.INDEFINITES - words("people folk who whom")
    | NOUN_GENDERS.keys()
    | NATIONALS - {"pole"}
    | TITLES.keys() - words("st col gen rep hon private count")
    | words(
        "acquaintance advocate aide ally ancestor apprentice architect aristocrat assistant associate athlete "
        "attendant barrister beggar bride cadet celebrity champion chaplain chef clerk companion composer comrade "
        "consul convict cook cop coroner courier coward creature criminal curate darling dean delegate deputy "
        "descendant devil dictator diplomat disciple dwarf enemy envoy executive fool foe fugitive gardener genius "
        "ghost giant graduate guardian guide heir hermit hero housekeeper husband idiot immigrant infant inmate "
        "intellectual invalid junior laborer labourer lawmaker lover magistrate mate mechanic merchant messenger "
        "missionary monarch native newcomer nominee opponent orphan patron peasant personage philosopher physician "
        "pioneer poet politician porter predecessor priest principal prophet proprietor prosecutor protagonist "
        "rascal rebel recruit regent relative rival rogue roommate sage sailor savage scoundrel scout sentry "
        "servant shepherd slave sovereign spy star steward successor suitor surgeon swain teammate tenant thief "
        "tramp traitor tutor tyrant veteran villain volunteer warden warrior wizard wretch youngster youth "
        "playwright novelist narrator comedian musician painter sculptor producer founder killer murderer"
    )
)
OF_PEOPLE = words(
    "born died dies married marries divorced wrote writes graduated studied attended retired recalled recalls "
    "testified confessed arrested convicted sentenced murdered buried educated crowned smiled laughed looked "
    "thought felt knew remembered believed"
)
ANIMALS = words(
    "animal beast dog puppy hound cat kitten horse mare pony stallion donkey mule cow bull ox pig sheep lamb goat "
    "wolf fox bear lion tiger elephant monkey ape rabbit hare mouse rat squirrel deer bird hen owl crow parrot "
    "duck goose frog toad snake whale dragon monster"
)
# Such a noun may be a person's, which the ranker has to tell.
PERSON_ENDINGS = ("man", "ist", "ian", "er", "or", "ess", "ant", "ee")

# "Dr. Lee" may be "the doctor".
SHORT_TITLES = {
    "dr": "doctor",
    "capt": "captain",
    "col": "colonel",
    "gen": "general",
    "prof": "professor",
    "sen": "senator",
}

# A hint to the ranker, and never an entity's gender.
GIVEN_NAMES = _gendered(
    lexicon.MALE_NAMES
    | words(
        "abdul abdullah abe abel abraham adolf adrian ahmad al alberto alec alessandro alexei alfonso alfie "
        "algernon allan allen alvin ambrose amos andre andreas andrei andy angelo angus anton antoine archibald "
        "archie arnold augustus augustine barney barry bart bartholomew basil benedict bernard bert bertie bertram "
        "billy bobby boris brad bradley brandon brendan brett bruno bryan caleb calvin carlo cecil chad chester "
        "christian christoph chuck clarence claude clement clifford clive clyde cody colin conrad constantine "
        "cornelius craig curtis cyril cyrus damian danny darren dean denis derek desmond diego dmitri dominic don "
        "doug duncan dustin dwight dylan earl ebenezer eddie edgar edmund eduardo edwin eli elias elijah elmer "
        "emil emile emmanuel enoch enrique ephraim erik ernest ernst ethan eugene eustace evan ezra federico felix "
        "ferdinand fernando floyd francesco francisco franco francois franklin franz freddie frederic friedrich "
        "fritz gabriel gavin geoffrey georg georges gerald gerard giacomo gilbert giles giovanni giuseppe glen "
        "glenn godfrey gordon graham gregory gus gustav gustave guy hal hank harvey hassan hector heinrich henri "
        "herbert herman hermann hiram homer horace horatio hubert hugo humphrey hussein ibrahim igor isaac isaiah "
        "jacques jake jared jasper javier jay jean-paul jed jeremiah jerome jerry jesse joachim joel joey johan "
        "johannes jon jonah jonas jorge josef josiah jude jules julian julio julius ken kenny kirk klaus kurt kyle "
        "lance laurence lemuel leo leon leonard leonardo leopold lester levi lewis liam lionel lloyd lorenzo "
        "lucas lucius ludwig luigi luther malcolm manuel marc marcel marco marcus mario marvin matthias maurice "
        "max maximilian melvin michel mickey miguel mikhail miles milton mitch mohammad morris moses murray "
        "napoleon nat nathaniel ned neil nelson neville nigel nikolai noah noel norman oscar oswald owen pablo "
        "paolo pedro percy pete peter phil philippe phillip pietro quentin rafael raj ramon randolph randy raoul "
        "ray reginald reuben rex ricardo ricky rob roberto rod roderick rodney roland rolf ross rudolf rudolph "
        "rudy rufus rupert russell salvador sam sammy saul sebastian sergei sergio seth shane shawn sid sidney "
        "silas solomon spencer stan stanley stefan stewart stuart sylvester teddy terence theo theodore tobias "
        "toby tommy travis trevor troy tyler vernon vince virgil wallace walt warren wesley wilbur wilfred wilhelm "
        "will willie willy winston wolfgang xavier yuri zachary"
    ),
    lexicon.FEMALE_NAMES
    | words(
        "abby abigail ada adelaide adele adeline agatha agnes aileen aisha alexandra alexis alicia alison allison "
        "alma amber amelia anastasia andrea angelica angelina angie anita annabel annette annie antoinette antonia "
        "april arabella audrey augusta aurora ava beatrice becky belinda bella belle bernadette bertha beryl bess "
        "bessie betsy beverly bianca blanche bonnie brenda bridget brittany brooke camilla camille carla carmen "
        "carole carrie cassandra cassie cathy cecilia cecily celeste celia charity cheryl chloe christie cindy "
        "clare clarissa claudia clementine colleen connie constance cora cordelia cornelia courtney crystal daisy "
        "daphne dawn debbie debra delia denise dinah dolly dolores dora doris dorothea edith edna effie eileen "
        "elaine elena elinor elisabeth elise eliza ella ellie eloise elsa elsie emilia enid erica erika erin "
        "estella estelle esther ethel eugenia eunice eve evelyn faith fanny faye felicia felicity fiona flora "
        "florence frances francesca freda gabrielle gail gemma genevieve georgia georgiana georgina geraldine "
        "gertrude gillian gina gladys gloria greta gwen gwendolen harriet hattie hazel heidi helena helene "
        "henrietta hester hetty hilary hilda holly hope ida imogen ines ingrid irina iris isabella isabelle isobel "
        "ivy jackie jacqueline janice jasmine jeanne jemima jenna jennie jessie joanna joanne johanna josephine "
        "josie juliana juliet june justine katharine kathryn katrina katy kay kelly kitty kristen kristin kylie "
        "lana lara lavinia leah lena leonora letitia lila lilian lillian lily lizzie lizzy lois lola lorna "
        "lorraine lottie louisa lucia lucille lucinda lydia lynn mabel madeleine madeline madge mae maggie maisie "
        "mandy marcia margarita margery margot marguerite marian marianne marina marion marjorie marlene marta "
        "matilda maud maude maureen maya meg melanie melinda mercy meredith mia mildred millicent millie mina "
        "minnie miranda miriam mona monica muriel myra myrtle nadia nan naomi natalia natasha nell nellie nelly "
        "nikki nina nora norah norma olga olive ophelia paige pam patience patsy patty paula pauline pearl peggy "
        "penelope penny phoebe phyllis polly priscilla priya prudence ramona regina renee rhoda rita roberta rosa "
        "rosalie rosalind rosamond rose rosemary rosie roxanne ruby sabrina sadie samantha selina selma serena "
        "sheila sherry sibyl silvia simone sofia sonia sonya stacy stella susanna susannah susie suzanne sybil "
        "sylvia tamara tanya tara tatiana tess tessa thea thelma theodora tiffany tina tracy ursula valerie "
        "vanessa vera veronica vicky viola violet virginia vivian wanda wilhelmina winifred winnie yvonne zelda zoe"
    ),
)
# The given name that each is short for.
NICKNAMES = by_word(
    abraham="abe",
    alexander="alec alex",
    andrew="andy",
    anne="annie",
    anthony="tony",
    benjamin="ben",
    catherine="cathy kate kitty katie katherine katharine",
    charles="charlie charley chuck",
    christopher="chris",
    daniel="dan danny",
    david="dave davy",
    edward="ed eddie ned ted teddy",
    eleanor="nell nellie nelly",
    elizabeth="eliza liz lizzie lizzy beth bess bessie betsy betty",
    frederick="fred freddie freddy",
    henry="harry hal hank",
    james="jim jimmy jamie",
    jennifer="jenny",
    john="jack johnny",
    joseph="joe joey",
    josephine="jo josie",
    kenneth="ken kenny",
    lawrence="larry",
    margaret="maggie meg madge peggy",
    matthew="matt",
    michael="mike mick",
    nicholas="nick",
    peter="pete",
    philip="phil",
    rebecca="becky",
    richard="dick rick",
    robert="bob bobby rob",
    ronald="ron",
    samuel="sam sammy",
    stephen="steve steven",
    susan="sue susie",
    thomas="tom tommy",
    timothy="tim",
    william="bill billy will willie willy",
)
