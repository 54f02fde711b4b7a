# The public API. Other names may change with any release.
from .api.comparing import (
    compare as compare,
    compare_sentences as compare_sentences,
    list_groups as list_groups,
    trend as trend,
)
from .api.corpora import (
    Conversion as Conversion,
    Download as Download,
    convert as convert,
    download as download,
    read as read,
)
from .api.entities import (
    entities as entities,
    entity_profile as entity_profile,
    list_people as list_people,
    write_entities as write_entities,
)
from .api.events import events as events, write_events as write_events
from .api.graph import Graph as Graph
from .api.importing import bulk_import as bulk_import
from .api.learning.experiments import experiment as experiment
from .api.learning.pairs import (
    features as features,
    score_pairs as score_pairs,
    write_features as write_features,
)
from .api.learning.resolving import (
    ResolveResult as ResolveResult,
    rank_candidates as rank_candidates,
    resolve as resolve,
)
from .api.learning.training import (
    evaluate as evaluate,
    train as train,
)
from .api.motifs.batch import BatchResult as BatchResult, batch_motifs as batch_motifs
from .api.motifs.cloze import narrative_cloze as narrative_cloze
from .api.motifs.counting import (
    count_motifs as count_motifs,
    merge_motifs as merge_motifs,
    write_motifs as write_motifs,
)
from .api.motifs.exploring import (
    compare_motifs as compare_motifs,
    narrative_chain as narrative_chain,
    similar_verbs as similar_verbs,
    top_motifs as top_motifs,
)
from .api.motifs.occurrences import (
    count_occurrences as count_occurrences,
    find_motif as find_motif,
    find_verb as find_verb,
    motif_cypher as motif_cypher,
)
from .api.motifs.schemas import narrative_schemas as narrative_schemas
from .api.motifs.significance import (
    motif_significance as motif_significance,
    shape_significance as shape_significance,
)
from .api.motifs.sketches import list_verbs as list_verbs, verb_sketch as verb_sketch
from .api.motifs.threads import count_threads as count_threads
from .api.passages import list_documents as list_documents, read_passage as read_passage
from .api.pictures import (
    draw_document as draw_document,
    provenance as provenance,
    write_report as write_report,
)
from .api.queries import (
    csv_text as csv_text,
    graph_schema as graph_schema,
    named_queries as named_queries,
    query as query,
    query_network as query_network,
)
from .api.read_only import ReadOnlyGraph as ReadOnlyGraph
from .api.running import RunResult as RunResult, demo as demo, run as run
from .graph.document import Document as Document, Edge as Edge, Mention as Mention, Port as Port, Verb as Verb
from .graph.neo4j.server import LocalServer as LocalServer
from .learning.experiments.outcome import ExperimentResult as ExperimentResult
from .learning.resolver.model import Model as Model
from .learning.scoring.evaluation import Evaluation as Evaluation
from .loaders.ingest import LoadResult as LoadResult
from .motifs.browsing.passages import Passage as Passage
from .motifs.browsing.profile import Profile as Profile
from .support.errors import (
    InputError as InputError,
    QueryError as QueryError,
    StoreError as StoreError,
    VerbmotifError as VerbmotifError,
)
