"""Opening a node's children for the proof-number search, a few at a time.

To *open* a child is to evaluate it and look it up in the table. Most are never searched, so the
policy puts them in order, and only the first few are opened. The rest count as one more child,
whose numbers come from the policy's scores. When that child is chosen, twice as many are opened.
While any are left, the mover has not failed: so every defence is covered before a win is claimed.

A *candidate* is packed like a child of the move picker, with its stem and target for the move.
"""

from gyges_engine.kernel.eval.evaluation import evaluate
from gyges_engine.kernel.eval.policy import score_children
from gyges_engine.kernel.eval.siblings import bounded
from gyges_engine.kernel.jit.decorators import helper, inline
from gyges_engine.kernel.jit.intrinsics import bit_index, bits, byte_swap, popcount
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import lane, load, ones_if_zero
from gyges_engine.kernel.movegen.board import GOAL, occupied, turned, up_to_base_line
from gyges_engine.kernel.movegen.flood import for_size, reach_and_sources
from gyges_engine.kernel.movegen.move_sets import generate
from gyges_engine.kernel.movegen.moves import play
from gyges_engine.kernel.movegen.safe_children import remove_careless
from gyges_engine.kernel.movegen.stems import Stems, boards_at, grow_stems, move_to
from gyges_engine.kernel.proof.expansion_cache import load_expansion, save_expansion
from gyges_engine.kernel.proof.table import (
    NEVER,
    UNLIMITED,
    is_settled,
    key_for,
    numbers_of,
    refuted,
)
from gyges_engine.kernel.proof.workspace import (
    SCORE_STEP,
    SCORE_STEPS,
    Frame,
    Prover,
    Role,
    child_key,
    conclusion,
)
from gyges_engine.kernel.search.children import (
    ABOVE_ALL,
    end_list,
    evaluation_in,
    move_bits,
    next_below,
    pack_child,
    threatens,
)
from gyges_engine.kernel.search.table import Key, prefetch_bucket, probe
from gyges_engine.kernel.search.workspace import Shared

_NOT_LISTED = -1
_STEM_SHIFT = 6
_PROBES_PER_NODE = 4
_CANDIDATES_PER_NODE = 8
"""So many probes, or candidates, are counted as one node, since they take about as long."""


@inline
def expand(prover: Prover, shared: Shared, frame: Frame, key: Key, plies_left: int) -> int:
    """Open the first children, or as many as were open before. Returns what they settle."""
    frame.candidate_count = _NOT_LISTED
    if load_expansion(prover.cache, frame, key):
        _look_up(prover, shared, frame, 0, plies_left)
        return conclusion(frame, plies_left)
    frame.count, frame.rest.last = 0, ABOVE_ALL
    return widen(prover, shared, frame, key, plies_left, prover.roles[plies_left & 1].first_batch)


@helper
def widen(
    prover: Prover, shared: Shared, frame: Frame, key: Key, plies_left: int, wanted: int
) -> int:
    """Open children until there are so many, and return what they settle."""
    role, first = prover.roles[plies_left & 1], frame.count
    if frame.candidate_count == _NOT_LISTED:
        generate(frame.board, shared.rules, frame.sets)
        if not frame.sets.starts:
            return refuted(NEVER)
        _list_candidates(prover, shared, frame, role)
    total = frame.candidate_count
    frame.count = total if total <= role.few else min(total, wanted)
    frame.rest.phi = frame.rest.delta = 0
    if total:
        _evaluate_next(prover, shared, frame, role, first)
        if frame.count < total:
            _weigh_the_rest(prover, frame, plies_left)
        _look_up(prover, shared, frame, first, plies_left)
        save_expansion(prover.cache, frame, key)
    return conclusion(frame, plies_left)


@inline
def update(frame: Frame, child: int, entry: int, plies_left: int) -> None:
    """Take a child's numbers from its entry, if that has any."""
    frame.entries[child] = entry
    phi, delta = numbers_of(entry)
    if is_settled(entry, plies_left - 1):
        frame.phis[child], frame.deltas[child] = 0, UNLIMITED
    elif delta:
        frame.phis[child], frame.deltas[child] = phi, delta


@inline
def _priors(prover: Prover, plies_left: int, score: int, threat: bool) -> tuple[int, int]:
    """φ and δ of a child that has this score for its parent's mover."""
    priors = prover.roles[plies_left - 1 & 1].priors[int(threat)]
    step = bounded(-score) // SCORE_STEP + SCORE_STEPS // 2
    return priors.phi[step], priors.delta[step]


@inline
def _policy_score(role: Role, candidate: int) -> int:
    return evaluation_in(candidate) - role.threat_bonus * threatens(candidate)


@inline
def _threatening_targets(stems: Stems, first: int, rules: int) -> int:
    """For a vector of stems: where the piece in hand would join its mover's flood to the goal."""
    boards = turned(boards_at(stems.lo, stems.hi, first, LANES))
    reached, found = reach_and_sources(boards, rules)
    links = for_size(found, load(stems.size, first, LANES))
    links &= reached | up_to_base_line(occupied(boards))
    return byte_swap(links) | ~ones_if_zero(reached & GOAL)


@helper
def _list_candidates(prover: Prover, shared: Shared, frame: Frame, role: Role) -> None:
    worker, stems, total = prover.worker, frame.stems, 0
    scores = worker.siblings.scores
    grow_stems(frame.board, frame.sets, stems)
    worker.nodes += 1 + remove_careless(stems, shared.rules, worker.sieve)
    for stem in range(stems.count):
        total += popcount(stems.targets[stem])
    is_ranked = total > role.few and shared.policy.blocks != 0
    if is_ranked:
        worker.nodes += stems.count + total // _CANDIDATES_PER_NODE
        score_children(shared.policy, stems, shared.rules, scores)
    count = 0
    for first in range(0, stems.count if total else 0, LANES):
        threats = load(stems.lo, first, LANES) & 0
        if role.threat_bonus:
            threats = _threatening_targets(stems, first, shared.rules)
        for stem in range(first, min(first + LANES, stems.count)):
            threatening = lane(threats, stem - first)
            for target in bits(stems.targets[stem]):
                threat = int(target & threatening != 0)
                merit = bounded(scores[count] * is_ranked + role.threat_bonus * threat)
                origin = stem << _STEM_SHIFT | bit_index(target)
                frame.candidates[count] = pack_child(merit, threat, origin)
                count += 1
    end_list(frame.candidates, total)
    frame.candidate_count = total


@inline
def _move_of(stems: Stems, candidate: int) -> int:
    stem, target = move_bits(candidate) >> _STEM_SHIFT, 1 << candidate % (1 << _STEM_SHIFT)
    return move_to(stems, stem, target)


@inline
def _evaluate_next(prover: Prover, shared: Shared, frame: Frame, role: Role, first: int) -> None:
    """Turn the next candidates into the children from `first` on."""
    siblings, rest, error = prover.worker.siblings, frame.rest, 0
    siblings.count = frame.count - first
    for new in range(siblings.count):
        rest.last = next_below(frame.candidates, frame.candidate_count, rest.last)
        frame.children[first + new] = move = _move_of(frame.stems, rest.last)
        siblings.lo[new], siblings.hi[new] = play(frame.board, move)
        error -= _policy_score(role, rest.last)
    prover.worker.nodes += siblings.count
    evaluate(shared.network, siblings, shared.rules)
    for new in range(siblings.count):
        score, move = -siblings.scores[new], frame.children[first + new]
        frame.children[first + new] = pack_child(score, siblings.threatened[new], move)
        error += score
    if first == 0:
        rest.offset = error // siblings.count + role.rest_bonus


@inline
def _weigh_the_rest(prover: Prover, frame: Frame, plies_left: int) -> None:
    """The numbers of the unopened children. φ sums all defences, but takes only the next attack."""
    role, rest = prover.roles[plies_left & 1], frame.rest
    best = next_below(frame.candidates, frame.candidate_count, rest.last)
    guess = _policy_score(role, best) + rest.offset
    phi, rest.delta = _priors(prover, plies_left, guess, threatens(best))
    for number in range(0 if plies_left & 1 else frame.candidate_count):
        candidate = frame.candidates[number]
        guess = _policy_score(role, candidate) + rest.offset
        phi += _priors(prover, plies_left, guess, threatens(candidate))[0] * (candidate < best)
    rest.phi = phi


@helper
def _look_up(prover: Prover, shared: Shared, frame: Frame, first: int, plies_left: int) -> None:
    """Give the children from `first` on their numbers: the table's, or else the priors."""
    table = shared.table
    for child in range(first, frame.count):
        frame.moves[child] = move = move_bits(frame.children[child])
        key = key_for(play(frame.board, move), plies_left - 1)
        frame.key_words[child], frame.key_tags[child] = key
        prefetch_bucket(table, key)
    for child in range(first, frame.count):
        packed = frame.children[child]
        priors = _priors(prover, plies_left, evaluation_in(packed), threatens(packed))
        frame.phis[child], frame.deltas[child] = priors
        # With one ply left the attacker cannot score, since the move was safe.
        entry = refuted(1) if plies_left == 2 else probe(table, child_key(frame, child))
        update(frame, child, entry, plies_left)
    prover.worker.nodes += 1 + (frame.count - first) // _PROBES_PER_NODE
