//! Every constant that changes a result, with its unit and its reason.
//!
//! Changing one changes the pinned hashes. Constants that only trade speed for memory stay beside
//! their loops, and the bounds on what a game may pass in are in [`limits`](crate::limits).

use std::ops::Range;

// Shapes

/// Shapes this close are touching, in pixels. Rounding never leaves a gap of exactly zero.
pub(crate) const TOUCH: f64 = 0.01;

/// A path that clips a shape by less than this passes it, in pixels. That lets exact fits fit.
pub(crate) const GRAZE: f64 = 0.02;

/// Between very thin shapes a graze is at most this share of their joint thickness, so that they
/// still block.
pub(crate) const GRAZE_SHARE: f64 = 0.25;

/// A segment that is pushed about has this radius, in pixels. With less than a [`GRAZE`], it would be
/// an exact fit for a seam, and could not tell which side of another segment it was on.
pub(crate) const SEGMENT_SKIN: f32 = 1.5 * GRAZE as f32;

/// A sweep goes this many pixels into a corner before it is stopped. If the corner is a seam, the
/// neighbour's face is then hit first.
pub(crate) const CORNER_DELAY: f64 = 0.25 * TOUCH;

/// The cosines at which a face is neither the one that was met nor its opposite.
pub(crate) const OTHER_FACE: Range<f64> = -0.999..0.9999;

/// Two faces whose cosine is below this make a sharp corner: about a right angle, or more.
pub(crate) const SHARP_CORNER: f64 = 0.1;

/// A ray that starts on a surface may compute its entry as this far in the past, as a share of its
/// length.
pub(crate) const RAY_ROUNDING: f64 = 1e-9;

/// A point this close to an outline is on it, in pixels. The way to it is then too short to give a
/// normal.
pub(crate) const ON_OUTLINE: f64 = 1e-6;

/// A ray that passes this close to both ends of a segment runs along it, in pixels. An `f32`
/// direction is no more exact than that.
pub(crate) const ALONG_A_LINE: f64 = 1e-3;

/// A corner this close to the line through its neighbours is rounding, not a dent. In pixels.
pub(crate) const STRAIGHT_CORNER: f64 = 1e-3;

/// A search of a tile map starts this share of a cell early, so that a cell that only touches is
/// found.
pub(crate) const CELL_ROUNDING: f64 = 1e-9;

/// An angle this close to a quarter turn is one, in radians. No `f32` is exactly that, yet a box
/// turned by one must still fit its gap.
pub(crate) const QUARTER_TURN_ROUNDING: f64 = 1e-6;

/// A segment weighs as much as a bar this wide, in pixels. It has no area of its own.
pub(crate) const SEGMENT_WIDTH: f64 = 1.0;

/// A spinning body with no solid collider has the inertia of a disc of this radius, in pixels. That
/// is the size of a small sprite, so a hub between joints turns much as its neighbours do.
pub(crate) const SHAPELESS_RADIUS: f64 = 8.0;

// The broad phase

/// How far a body may be pushed off its path before it needs a requery, in pixels. More gives more
/// candidate pairs, and less gives more requeries.
pub(crate) const MARGIN: f32 = 0.75;

/// In an overcrowded step, a collider that overlaps this many others of its own size is set aside.
pub(crate) const CROWD: u32 = 48;

/// A collider counts as of its own size down to this many times less area. A wall is overlapped by
/// many smaller ones, and must go on blocking them.
pub(crate) const CROWD_AREA_RATIO: f32 = 4.0;

/// How many neighbours of any size that count looks at, which bounds its cost.
pub(crate) const CROWD_SEARCH: u32 = 32 * CROWD;

/// Steps for which a moved object is expected to move again. It saves a game that moves things by
/// hand from paying for the index of still things in every frame.
pub(crate) const LINGER_STEPS: u8 = 30;

/// Changing a cell wakes what is within this many pixels, which covers all that rests on it.
pub(crate) const CELL_EDIT_REACH: f32 = 1.0;

// Contacts

/// Shapes that were touching still are, up to this gap in pixels. It keeps events from flickering.
pub(crate) const KEEP_TOUCH: f64 = 0.05;

/// The least overlap that gives an event, in pixels. Shapes that slide along each other must not
/// count as overlapping.
pub(crate) const LEAST_SLOP: f64 = 1e-4;

/// A round corner that has fallen away from its face by less than this may still be a seam, in
/// pixels.
pub(crate) const FLAT_SAG: f64 = 4.0 * KEEP_TOUCH;

/// So may a slanted face whose end is within this many times its gap. One that is slanted by less, under
/// 6°, would hardly deflect a body.
pub(crate) const SEAM_SLIDE: f64 = 10.0;

/// A face that overlaps a body by more than this many pixels could make it catch on the next
/// collider along.
pub(crate) const EMBEDDED: f32 = (0.75 * GRAZE) as f32;

/// The most that a movable face's overlap excuses in its neighbours, in pixels. Any deeper, and the
/// neighbour is a wall of its own.
pub(crate) const MOVABLE_EMBEDDING: f64 = 0.1;

/// A body that is pressed round a curve leaves it a little in each step. Up to this many pixels, it
/// is still in contact.
pub(crate) const ROUNDING_A_CURVE: f64 = 0.5;

/// Two normals of one pair are of the same side within this cosine, and of opposite sides beyond minus
/// it. A fast shot or a press may go too deep for the nearest way out to tell where it came from.
pub(crate) const SAME_SIDE: f64 = 0.7;

/// A one-way collider blocks along normals within this cosine of its own, about 72°. From further
/// round, a body passes.
pub(crate) const ONE_WAY_COSINE: f64 = 0.3;

/// A contact takes the impulse of a cached one whose normal is within this cosine, about 25°. One
/// that has turned further would push the wrong way.
pub(crate) const WARM_START_COSINE: f32 = 0.9;

/// Cells whose normals are within this cosine are one surface, and share a cached contact.
pub(crate) const SAME_SURFACE: f32 = 0.999;

/// How many contacts a pair caches. A body in a tile map can touch floor, ceiling and both walls at
/// once.
pub(crate) const MAX_CACHED_CONTACTS: usize = 4;

// Depenetration and push-out

/// How far a buried body's way out is sought beyond its deepest overlap, in pixels. It bounds the
/// cost.
pub(crate) const DEPENETRATION_REACH: f64 = 512.0;

/// That of one which is only trapped is sought this many times its size beyond it.
pub(crate) const TRAPPED_REACH: f64 = 2.0;

/// A way is searched for walls this many pixels at a time, so that a diagonal one is no square.
pub(crate) const DEPENETRATION_STRIDE: f64 = 8.0;

/// How often a body is shifted out of walls, since a shift may bring more into reach.
pub(crate) const WALL_ROUNDS: usize = 2;

/// How many single pushes may be tried in turn, which is how a body leaves an inside corner.
pub(crate) const DEPENETRATION_PUSHES: usize = 6;

/// How many contact normals are tried as ways out, beside those of the compass.
pub(crate) const DEPENETRATION_DIRECTIONS: usize = 8;

/// Ways out within this many pixels are equally short, so that rounding does not choose.
pub(crate) const DEPENETRATION_TIE: f64 = 1e-6;

/// The solver stops when no plane is crossed by more than this, in pixels.
pub(crate) const PUSH_OUT_TOLERANCE: f64 = 1e-4;

/// A plane that is crossed by less than this starts no push-out, in pixels.
pub(crate) const LEAST_PUSH_OUT: f64 = 2e-3;

/// Pushing a body out may push it into others. This bounds how often that is followed up.
pub(crate) const PUSH_OUT_ROUNDS: usize = 12;

/// An island gets no further round once its rounds have covered this many constraints.
pub(crate) const PUSH_OUT_WORK: usize = 8_000;

/// A vast island gets only a few iterations of push-out. If they end with a correction of over this
/// many pixels, bodies would be left in each other, so it gets the work of its substeps once more.
pub(crate) const UNFINISHED_PUSH_OUT: f64 = 1.0;

/// Bodies keep up to this much of the overlap that substeps leave, in pixels. Removing it from a
/// jammed pile would lift the pile, and it would never rest.
pub(crate) const RESTING_OVERLAP: f64 = 0.2;

/// Bodies that each overlap this many others are a jumble. In a tight pile, one touches six or eight.
pub(crate) const JUMBLE: usize = 24;

/// Only overlaps of this many pixels count towards that.
pub(crate) const JUMBLE_DEPTH: f32 = 0.5;

/// `n` bodies fill a disc whose radius is about this many times their size times the root of `n`.
pub(crate) const JUMBLE_SPREAD: f64 = 0.65;

/// A body is pushed along a wedge by at most this many times its overlap. A sharper wedge holds it.
pub(crate) const WEDGE_REACH: f64 = 50.0;

/// Less overlap than this is a tight fit and not a crush, in pixels.
pub(crate) const CRUSH_DEPTH: f64 = 0.2;

/// A spinning body that is this many pixels into a wall has been pressed there, and leaves the way
/// that it came. The nearest way out may lead into the next tile, or through the press.
pub(crate) const SUNK: f32 = 1.0;

/// The squeeze is passed on by contacts within this cosine of its direction.
pub(crate) const CRUSH_COSINE: f64 = 0.7;

/// How many bodies the search for the far side of a crush may visit. It bounds the cost in a pile.
pub(crate) const CRUSH_VISITS: usize = 64;

// Impacts

/// A slower approach that does not bounce is left to push-out, in pixels a step.
pub(crate) const GLANCING: f64 = 0.004;

/// Pairs this close when an impact happens are struck at the same moment, in pixels.
pub(crate) const SIMULTANEOUS: f64 = 1e-3;

/// An impact that another sets off comes at least this share of a step after it.
pub(crate) const ECHO: f64 = 1e-6;

/// An impact within this cosine of a seam's normal takes that normal, so that a flat floor deflects
/// nothing.
pub(crate) const SEAM_COSINE: f64 = 0.99;

/// An impact on more touching bodies than this is left to the substeps, which then cost less.
pub(crate) const MAX_CLUSTER: usize = 12;

/// So is a body that has shared this many impacts with others in one step. Without a limit, a
/// tight crowd would never finish.
pub(crate) const IMPACTS_ON_BODY: u32 = 12;

/// And a pair that has been struck this often, as a fast ball between two walls may be.
pub(crate) const IMPACTS_ON_PAIR: u16 = 256;

/// An approach within this factor of one step's gravity is rest, and does not bounce.
pub(crate) const GRAVITY_ROUNDING: f64 = 1.001;

/// Contacts in a pile tremble by up to this many pixels a second. One that bears weight does not
/// bounce below it.
pub(crate) const TREMBLE: f64 = 30.0;

// The solver

/// Iterating stops when no correction is above this, in pixels a second.
pub(crate) const EXACT_SPEED: f64 = 6e-5;

/// A few bodies are solved this much more finely, so that a symmetric scene stays so.
pub(crate) const CLUSTER_PRECISION: f64 = 1e-3;

/// An island that ends its iterations with a larger correction needs substeps. In pixels a second.
pub(crate) const CONVERGED: f64 = 6e-3;

/// Iterating drops its momentum while the corrections are this many times their least. It is given
/// up at the cube of that, which friction in a wedge can bring about.
pub(crate) const DIVERGED: f64 = 5.0;

/// How many constraint updates one exact solve may take, which bounds the time of a step.
pub(crate) const EXACT_WORK: usize = 100_000;

/// The fewest and the most iterations that it may take, whatever that work allows.
pub(crate) const EXACT_ITERATIONS: [usize; 2] = [8, 500];

/// What a change leaves of a motion is rounding below this share of the change, and becomes zero.
pub(crate) const NOISE: f64 = 1e-4;

/// Normals within this cosine of each other make a straight chain.
pub(crate) const IN_LINE: f64 = 1.0 - 1e-9;

/// The fewest constraints of a chain that is solved directly, in a small island and in a large one.
pub(crate) const SHORTEST_CHAIN: [usize; 2] = [2, 8];

/// Between those, it is one in this many of the island's constraints. The many short chains that
/// chance makes in a large pile would cost more than they save.
pub(crate) const CONSTRAINTS_PER_CHAIN_LINK: usize = 50;

/// Chains are sought again once an island has grown by one part in this many. A search costs a few
/// iterations.
pub(crate) const CHAIN_SEARCH_GROWTH: usize = 16;

/// How far a contact may give under its load or its approach within the substeps, in pixels.
pub(crate) const GIVE: f64 = 2.5;

/// The fewest and the most substeps in a step.
pub(crate) const SUBSTEPS: [usize; 2] = [6, 512];

/// The fewest and the most constraints times substeps that one island takes. Beyond the most, its
/// contacts give more.
pub(crate) const SUBSTEP_WORK: [usize; 2] = [1_500, 1_000_000];

/// That work is counted for at most this many constraints a body. Fast bodies are paired with many
/// that they never meet.
pub(crate) const CONSTRAINTS_PER_BODY: usize = 3;

/// The substeps of a few bodies may spend this share of [`EXACT_WORK`] on each kind of iteration.
pub(crate) const CLUSTER_WORK_SHARE: f64 = 0.25;

/// Overlap that the last step left shows that its substeps were too few. An island takes this many
/// for each pixel of it.
pub(crate) const SUBSTEPS_FOR_OVERLAP: f64 = 16.0;

/// The iterations that remove overlap after the substeps, when there is little of it.
pub(crate) const PARTING_ITERATIONS: usize = 4;

// Sleep

/// How long a body must rest before it may sleep, in seconds, so that the top of an arc is not rest.
pub(crate) const REST_SECONDS: f64 = 0.5;

/// A body that bears on something rests below this many pixels a second.
pub(crate) const RESTING_SPEED: f64 = 0.06;

/// A free body has no solver noise to excuse, so even the slowest drift keeps it awake. In pixels a
/// second.
pub(crate) const FREE_SPEED: f64 = 6e-8;

// Characters

/// Rising slower than this is not a jump, in pixels a step.
pub(crate) const JUMP: f64 = 1e-3;

/// A normal whose cosine with up is below this is a wall, whatever its height.
pub(crate) const SHEER: f64 = 0.01;

/// Taken off the cosine of the slope limit, so that a slope built at exactly the limit is ground.
pub(crate) const SLOPE_ROUNDING: f64 = 1e-4;

/// How many slopes and steps a character may cross in one step of the scene. It bounds the cost.
pub(crate) const MAX_PLAN_SEGMENTS: usize = 12;

/// A face opposes a heading if its normal is within this cosine of the way back, for corner
/// correction.
pub(crate) const OPPOSING: f64 = 0.1;

/// Corner correction needs the way to be open for this many pixels past the corner.
pub(crate) const PAST_A_CORNER: f64 = 1.0;

/// Two surfaces that close on a character are a press if the sine between them is below this.
/// Otherwise they move it along, at no more than twice their own speed.
pub(crate) const SQUEEZE: f64 = 0.5;

/// A one-way piece that is this many pixels from a body is judged without its neighbours. It
/// bounds the cost of a fast body among many.
pub(crate) const ONE_WAY_REACH: f64 = 48.0;

/// A planned path that climbs or lands ends this far above the ground, in pixels, so that the
/// solver does not take the ground for an impact. The character is set down afterwards.
pub(crate) const HOVER: f64 = 2.0 * KEEP_TOUCH;

/// How far a character must get over an edge to stand on it, in pixels. Less would be a graze.
pub(crate) const LEAST_FOOTHOLD: f64 = 1.5 * GRAZE;

/// A slower walk is rounding, and climbs no step. In pixels a second.
pub(crate) const LEAST_WALK: f64 = 0.01;

/// Ground whose cosine with up is this close to 1 is level, and so no corner.
pub(crate) const LEVEL_ROUNDING: f64 = 1e-9;

/// What is met this share of a move after its end is met at its end, and not left for the solver.
pub(crate) const LATE_IMPACT: f64 = 1e-6;

/// A character that loses less than this keeps its own speed exactly, in pixels a step.
pub(crate) const UNHINDERED: f64 = 1e-9;

/// A body is in a character's way if their normal is within this cosine of its push, which is 60°.
pub(crate) const IN_THE_WAY: f64 = 0.5;

/// How many bodies in the way of a character that refuses to be shoved are kept from driving it
/// back. It bounds the cost in a crowd.
pub(crate) const MAX_HELD_BACK: usize = 64;

/// How many surfaces one `move_and_slide` may slide along. It bounds the cost in a curved corner.
pub(crate) const MAX_SLIDES: usize = 8;

/// What is left of a slide is rounding below this, in square pixels.
pub(crate) const LEAST_SLIDE_SQUARED: f64 = 1e-12;

// The clock

/// A frame's length comes as an `f32`, so a step is due this small part of a step early.
pub(crate) const CLOCK_ROUNDING: f64 = 1e-4;

// Substeps with spin

/// How far a body may leave its path before its substeps need a requery, in pixels.
pub(crate) const PATH_ROOM: f64 = MARGIN as f64 - KEEP_TOUCH;

/// A face of the first shape must separate two by this many pixels more than one of the second, to
/// give their normal. Parallel faces would otherwise take turns.
pub(crate) const REFERENCE_BIAS: f64 = 0.005;

/// Two corners may pass along another plane at these cosines with their own: up to 120° round.
pub(crate) const OTHER_PLANE: Range<f64> = -0.5..IN_LINE;

/// Two points of a contact are solved together unless they are all but one: 1 less the square of
/// their correlation is below this.
pub(crate) const BLOCK_CONDITION: f32 = 1e-3;

/// A contact is measured again once its shapes have moved this many pixels on each other.
pub(crate) const REMEASURE: f64 = 0.25;

/// A contact within this many pixels may bear weight, so it is worth a place in the pair map.
pub(crate) const NEARLY_TOUCHING: f64 = 0.25;

/// A pair gets its constraint once it will be within this many pixels in this many substeps. That
/// leaves room for a bounce, which may double a speed.
pub(crate) const DISTANT: f32 = 2.0 * GIVE as f32;
pub(crate) const LOOK_AHEAD: f32 = 2.0;

/// A body that joins an island in mid-step may be this many pixels inside another. Any deeper, and the
/// island starts the step again with it.
pub(crate) const LATE_OVERLAP: f64 = 1.0;

/// Any island may do so this often in one step, and a small one until it has wasted this much work, in
/// bundles times substeps.
pub(crate) const REWINDS: usize = 2;
pub(crate) const REWIND_WORK: f64 = 8_000.0;

/// The most that a body in contact, or on a joint, turns in a substep, in radians.
pub(crate) const SUBSTEP_TURN: f64 = 0.1;

/// How often bodies may be moved and measured again, to remove overlap and close joints.
pub(crate) const PARTING_ROUNDS: usize = 32;

/// Any island may spend this many of those on overlap, whatever its size.
pub(crate) const SURE_PARTING_ROUNDS: usize = 3;

/// The friction of a pair that has set none and has a spinning body, so that a ball rolls.
pub(crate) const SPINNING_FRICTION: f32 = 0.5;

/// A sweep under rotation goes this many pixels beyond what is safe, so it can miss a shallower touch.
pub(crate) const LEAST_ADVANCE: f64 = 0.1;

/// It allows for a bent path to go this many times as fast as it does at the start of an advance.
pub(crate) const BENT_SPEEDUP: f64 = 4.0;

/// How many advances it may take. It bounds the cost.
pub(crate) const MOST_ADVANCES: f64 = 4_096.0;

// Joints

/// What a joint holds is a spring of this many radians a second, for all the mass that it is joined to.
pub(crate) const JOINT_FREQUENCY: f64 = 7_680.0;

/// In short substeps it is stiffer still, so that it is this many times that mass.
pub(crate) const LEAST_JOINT_WEIGHT: f64 = 16.0;

/// That spring stretches by at most this many pixels, or radians. Any more is closed with no speed.
pub(crate) const JOINT_SLACK: f64 = 0.015;
pub(crate) const JOINT_SLACK_ANGLE: f64 = 1e-3;

/// Newton's method stops at a move of this many pixels or radians, or after this many rounds.
pub(crate) const JOINT_PRECISION: f64 = 2e-3;
pub(crate) const JOINT_ROUNDS: usize = 6;

/// Joints are a mesh if solving them directly would take a body with more neighbours than this.
pub(crate) const MAX_ELIMINATED_NEIGHBOURS: usize = 4;

/// A mesh takes the substeps that keep its joints within this many pixels, as far as it can afford to.
pub(crate) const MESH_SAG: f64 = 0.15;

/// A joint in a mesh is a spring of this many radians a substep, with this damping ratio. Above about
/// 1.3 radians, a motion that the iterations correct only slowly grows, whatever the damping.
pub(crate) const MESH_PHASE: f32 = 1.25;
pub(crate) const MESH_DAMPING: f32 = 0.5;

/// Joints may give this share of their bodies' energy in a substep, and take it back in the next.
pub(crate) const JOINT_OVERSHOOT: f64 = 0.01;

/// Stress that a linkage has locked in against itself eases by a factor of e in this many seconds.
pub(crate) const STRESS_SECONDS: f32 = 0.15;

/// An island may gain this share of its kinetic energy in a step. A swing does, and loses it again.
pub(crate) const ENERGY_ROUNDING: f64 = 1e-4;

/// The work of contacts is taken back after this share of a step, as well as at its end. A pile that
/// swings in time with the steps is at rest at the end of each, so that alone would never still it.
pub(crate) const MIDWAY: f64 = 0.38;

/// A contact that bears less than this share of a body's weight still bounces.
pub(crate) const LEAST_LOAD: f32 = 0.1;

// The pace of an island. Work is counted in bundles of eight constraints, times substeps or
// iterations.

/// The fewest substeps in a step, without joints and with them.
pub(crate) const FEWEST_SUBSTEPS: [f64; 2] = [4.0, 8.0];

/// The most, and the most that are taken only to be finer than is needed.
pub(crate) const MOST_SUBSTEPS: f64 = 512.0;
pub(crate) const MOST_FINE_SUBSTEPS: f64 = 64.0;

/// The most work that an island does to keep within [`GIVE`]. Beyond it, its contacts give more.
pub(crate) const NEEDED_WORK: f64 = 200_000.0;

/// Within this work, no contact sinks under its load by more than this many pixels in a substep.
/// That keeps a tall stack up.
pub(crate) const FIRM_WORK: f64 = 64_000.0;
pub(crate) const FIRM_SAG: f64 = 0.05;

/// Of that work, a joint that is solved directly takes this much more than one in a mesh.
pub(crate) const DIRECT_JOINT_WORK: usize = 3;

/// A slender island may sag by less: this share of its bodies' radius of gyration, times the square of
/// its width over its height.
pub(crate) const BUCKLING_SAG: f64 = 0.5;

/// Bodies churn if their mean speed is above this many pixels a second. They get this much work for
/// that, and beyond it may sag by this many pixels.
pub(crate) const CHURNING_SPEED: f64 = 60.0;
pub(crate) const CHURNING_WORK: f64 = 8_000.0;
pub(crate) const LOOSE_SAG: f64 = 0.4;

/// Work that any island may spend on iterations, since it costs no more than setting one up.
pub(crate) const SPARE_WORK: f64 = 300.0;

/// The same for substeps, in which an approach, a sag and a turn are within these pixels and radians.
pub(crate) const FINE_WORK: f64 = 300.0;
pub(crate) const FINE_GIVE: f64 = 0.5;
pub(crate) const FINE_SAG: f64 = 0.005;
pub(crate) const FINE_TURN: f64 = 0.025;

/// A bounce comes up to a substep early, when a round shape's normal has yet to turn. So that approach
/// is within this many pixels.
pub(crate) const FINE_RICOCHET: f64 = 0.1;

/// A step of more seconds than this gets that work and those substeps in proportion.
pub(crate) const FINE_STEP: f64 = 1.0 / 60.0;

/// The work that a substep may do on a blow of this many pixels a step. Two contacts that are struck
/// together must share it fairly, or a symmetric scene would lean.
pub(crate) const BLOW_WORK: usize = 64;
pub(crate) const BLOW: f32 = 0.1;

/// An island in which nothing would end the step faster than this is in equilibrium, and needs no more
/// substeps. In pixels a second.
pub(crate) const STILL_SPEED: f64 = 6e-4;

/// The most iterations in a substep.
pub(crate) const SUBSTEP_ITERATIONS: usize = 32;

/// The most that a link under tension swings in a substep, in radians of its cycle.
pub(crate) const SUBSTEP_SWING: f64 = 1.0 / 3.0;

/// A small island measures its contacts again sooner than [`REMEASURE`]: after this many pixels for
/// each of its bundles.
pub(crate) const REMEASURE_BY_BUNDLE: f64 = 0.005;

/// A contact that bears an impulse counts as shut within the gap that the impulse would close in
/// this many substeps, kept between these pixels.
pub(crate) const SHUT_SUBSTEPS: f32 = 4.0;
pub(crate) const SHUT_GAP: [f32; 2] = [0.01, 0.04];

/// The fewest and the most rounds of bounces that a substep may take, and the work that they share. A
/// row of balls takes a round for each, and what is struck after the last does not bounce.
pub(crate) const BOUNCE_ROUNDS: [usize; 2] = [3, 16];
pub(crate) const BOUNCE_ROUND_WORK: usize = 64;

/// The work of one round, and its fewest and most iterations.
pub(crate) const BOUNCE_WORK: usize = 2_000;
pub(crate) const BOUNCE_ITERATIONS: [usize; 2] = [2, 100];

/// The work of removing overlap after the substeps, and the most iterations of one round of it.
pub(crate) const PARTING_WORK: usize = 4_000;
pub(crate) const MOST_PARTING_ITERATIONS: usize = 64;
