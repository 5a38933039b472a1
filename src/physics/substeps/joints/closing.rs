//! Closes the joints that the game or a contact has pulled open, by moving their bodies.

use super::linkage::{JointConstraint, Linkage, Node};
use super::rows::{ANGLE, BodyPose, Law, Row};
use crate::physics::substeps::bundle::Twist;
use crate::physics::substeps::members::Member;
use crate::tolerances::{JOINT_ROUNDS, SUBSTEP_TURN};

impl JointConstraint {
    fn value_after_move(&self, nodes: &[Node], coordinate: usize) -> f64 {
        let moves = self.sides(nodes).map(|node| &node.velocity);
        self.values[coordinate] + self.rate(coordinate, moves)
    }
}

impl Linkage {
    /// Writes a move that closes them further. Returns `false` if there is none.
    pub fn close(&mut self, members: &[Member], shifts: &[Twist], moves: &mut [Twist]) -> bool {
        if self.is_stuck {
            return false;
        }
        self.linearise(members, shifts);
        let before = self.opening(|node| &node.pose);
        if before == 0.0 {
            return false;
        }
        self.begin_moves();
        // A taut chain would fold, were its links not given inertia for the pull that closes it.
        for _ in 0..JOINT_ROUNDS {
            self.find_move();
            if !self.note_tension(1.0) {
                break;
            }
        }

        let turn = self
            .nodes
            .iter()
            .map(|node| node.velocity[2].abs())
            .fold(0.0, f64::max);
        let mut share = (2.0 * SUBSTEP_TURN / turn).min(1.0);
        for _ in 0..JOINT_ROUNDS {
            for node in &mut self.nodes {
                node.next_pose = node.pose_after(node.velocity.map(|part| part * share));
            }
            if self.opening(|node| &node.next_pose) < before * (1.0 - 0.01 * share).min(0.999) {
                for node in &mut self.nodes {
                    node.velocity = node.velocity.map(|part| part * share);
                }
                self.write_velocities(moves);
                return true;
            }
            share *= 0.25;
        }
        self.is_stuck = true;
        false
    }

    /// Leaves in the nodes' velocities the move that would close them, if they moved in straight lines.
    fn find_move(&mut self) {
        self.nodes
            .iter_mut()
            .for_each(|node| node.velocity = [0.0; 3]);
        self.aim_moves(|row, _| row.target);
        self.correct_move();
    }

    fn begin_moves(&mut self) {
        self.length = 1.0;
        self.weigh_rows();
        self.constraints
            .iter_mut()
            .for_each(|joint| joint.tension = 0.0);
    }

    /// Starts the rows afresh. `goal` is given each one's value after the nodes' move.
    fn aim_moves(&mut self, goal: impl Fn(&Row, f64) -> f64) {
        self.is_factored = false;
        for joint in &self.constraints {
            for row in &mut self.rows[joint.rows.clone()] {
                let value = joint.value_after_move(&self.nodes, row.coordinate);
                if row.law != Law::Hold {
                    row.weight = 0.0;
                }
                (row.impulse, row.is_free) = (0.0, row.is_lock() || row.violation(value) != 0.0);
                row.goal = goal(row, value);
            }
        }
    }

    /// Changes the nodes' move so that it takes each row to its goal.
    fn correct_move(&mut self) {
        for joint in &self.constraints {
            for index in joint.rows.clone() {
                let row = &self.rows[index];
                let value = joint.value_after_move(&self.nodes, row.coordinate);
                self.wanted[index] = -row.weight * (value - row.goal);
            }
        }
        for _ in 0..JOINT_ROUNDS {
            self.switch_rows(1.0);
            self.find_changes(1.0, false);
            self.take_changes(1.0, false);
            if !self.may_switch(1.0) {
                break;
            }
        }
    }

    /// Readies it to keep its joints as closed as these moves leave them.
    pub fn begin_holding(&mut self, members: &[Member], shifts: &[Twist], moves: &[Twist]) {
        self.linearise(members, shifts);
        self.begin_moves();
        self.read_velocities(moves);
        self.aim_moves(|row, value| row.target + row.violation(value));
    }

    /// Shares among its bodies the moves that contacts have given to some.
    pub fn hold(&mut self, moves: &mut [Twist]) {
        self.read_velocities(moves);
        self.correct_move();
        if self.is_sound() {
            self.write_velocities(moves);
        }
    }

    /// The weighted sum of the squares of the joints' errors, or zero if each is within its slack.
    fn opening(&self, pose_of: impl Fn(&Node) -> &BodyPose) -> f64 {
        let (mut sum, mut is_open) = (0.0, false);
        for joint in &self.constraints {
            let sides = joint.sides(&self.nodes);
            let values = joint.frame.measure(sides.map(&pose_of)).0;
            let can_turn = sides.iter().any(|node| node.inverse[2] > 0.0);
            for row in self.rows[joint.rows.clone()]
                .iter()
                .filter(|row| row.law == Law::Hold)
            {
                if can_turn || row.coordinate != ANGLE {
                    let error = row.violation(values[row.coordinate]);
                    sum += joint.scales[row.coordinate] * error * error;
                    is_open |= error.abs() > row.slack();
                }
            }
        }
        if is_open { sum } else { 0.0 }
    }
}
