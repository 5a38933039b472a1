//! Solves the joints' equations directly, by Cholesky's method with a 3 by 3 block for each body.
//!
//! Bodies are eliminated from the leaves inward, so a tree costs as much as it is long. Rings and
//! narrow trusses add a few blocks. A mesh would add too many, and is refused.

use crate::tolerances::MAX_ELIMINATED_NEIGHBOURS;

pub(super) type Vector = [f64; 3];
type Block = [Vector; 3];

/// The factor of a diagonal block: its lower triangle, with the diagonal as reciprocals.
#[derive(Clone, Copy, Debug, Default)]
struct Triangle {
    below: Vector,
    inverse: Vector,
}

impl Triangle {
    #[inline(always)]
    fn of(block: &Block, whole: &Vector) -> Self {
        // Rounding must not make a pivot vanish.
        let pivot = |value: f64, whole: f64| 1.0 / value.max(whole * 1e-14).sqrt();
        let first = pivot(block[0][0], whole[0]);
        let (a, b) = (block[1][0] * first, block[2][0] * first);
        let second = pivot(block[1][1] - a * a, whole[1]);
        let c = (block[2][1] - a * b) * second;
        Self {
            below: [a, b, c],
            inverse: [first, second, pivot(block[2][2] - b * b - c * c, whole[2])],
        }
    }

    #[inline(always)]
    fn forward(&self, [x, y, z]: Vector) -> Vector {
        let x = x * self.inverse[0];
        let y = (y - self.below[0] * x) * self.inverse[1];
        [
            x,
            y,
            (z - self.below[1] * x - self.below[2] * y) * self.inverse[2],
        ]
    }

    #[inline(always)]
    fn backward(&self, [x, y, z]: Vector) -> Vector {
        let z = z * self.inverse[2];
        let y = (y - self.below[2] * z) * self.inverse[1];
        [
            (x - self.below[0] * y - self.below[1] * z) * self.inverse[0],
            y,
            z,
        ]
    }
}

#[inline(always)]
pub(super) fn dot(a: &Vector, b: &Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn add_outer(block: &mut Block, rows: &Vector, columns: &Vector, weight: f64) {
    for (row, &scale) in block.iter_mut().zip(rows) {
        for (entry, &column) in row.iter_mut().zip(columns) {
            *entry += scale * weight * column;
        }
    }
}

#[inline(always)]
fn subtract_product(block: &mut Block, rows: &Block, columns: &Block) {
    for (row, left) in block.iter_mut().zip(rows) {
        for (entry, right) in row.iter_mut().zip(columns) {
            *entry -= dot(left, right);
        }
    }
}

/// A symmetric matrix over some nodes, and then its factor.
#[derive(Debug, Default)]
pub(super) struct Elimination {
    /// By node: those that it is still joined to, or was when it went.
    neighbours: Vec<Vec<u32>>,
    is_gone: Vec<bool>,
    is_in_tree: Vec<bool>,
    order: Vec<u32>,
    waiting: Vec<u32>,
    /// By node: where its blocks with its neighbours start. Their rows are the neighbours'.
    starts: Vec<u32>,
    blocks: Vec<Block>,
    diagonal: Vec<Block>,
    triangles: Vec<Triangle>,
    /// The diagonal before anything is eliminated, which says what is only rounding.
    wholes: Vec<Vector>,
}

impl Elimination {
    pub fn begin(&mut self, count: usize, edges: impl Iterator<Item = [u32; 2]>) {
        if self.neighbours.len() < count {
            self.neighbours.resize_with(count, Vec::new);
        }
        self.neighbours[..count].iter_mut().for_each(Vec::clear);
        self.is_gone.clear();
        self.is_gone.resize(count, false);
        self.order.clear();
        edges.for_each(|[first, second]| self.connect(first, second));
    }

    fn connect(&mut self, first: u32, second: u32) {
        if !self.neighbours[first as usize].contains(&second) {
            self.neighbours[first as usize].push(second);
            self.neighbours[second as usize].push(first);
        }
    }

    /// Eliminates the nodes that have, or come to have, at most this many neighbours.
    fn peel(&mut self, most: usize) {
        self.waiting.extend((0..self.is_gone.len() as u32).rev());
        while let Some(node) = self.waiting.pop() {
            if self.is_gone[node as usize] || self.neighbours[node as usize].len() > most {
                continue;
            }
            self.is_gone[node as usize] = true;
            self.order.push(node);
            let around = std::mem::take(&mut self.neighbours[node as usize]);
            for (place, &other) in around.iter().enumerate() {
                self.neighbours[other as usize].retain(|&next| next != node);
                around[..place]
                    .iter()
                    .for_each(|&earlier| self.connect(earlier, other));
                self.waiting.push(other);
            }
            self.neighbours[node as usize] = around;
        }
    }

    /// Whether a node went before any loop had to be cut.
    pub fn is_in_tree(&self, node: u32) -> bool {
        self.is_in_tree[node as usize]
    }

    /// Orders the nodes. Returns `false` for a mesh.
    pub fn finish(&mut self) -> bool {
        let count = self.is_gone.len();
        self.peel(1);
        self.is_in_tree.clone_from(&self.is_gone);
        for most in 2..=MAX_ELIMINATED_NEIGHBOURS {
            if self.order.len() < count {
                self.peel(most);
            }
        }
        self.starts.clear();
        let mut total = 0;
        for neighbours in &self.neighbours[..count] {
            self.starts.push(total);
            total += neighbours.len() as u32;
        }
        self.blocks.resize(total as usize, Block::default());
        self.diagonal.resize(count, Block::default());
        self.triangles.resize(count, Triangle::default());
        self.order.len() == count
    }

    /// The block between two nodes, and which of them has its columns.
    #[inline(always)]
    fn block_of(&self, nodes: [u32; 2]) -> (usize, usize) {
        let find = |side: usize| {
            let place = self.neighbours[nodes[side] as usize]
                .iter()
                .position(|&next| next == nodes[1 - side])?;
            Some((self.starts[nodes[side] as usize] as usize + place, side))
        };
        find(0).or_else(|| find(1)).unwrap_or_default()
    }

    /// Starts the matrix as a diagonal one.
    pub fn load(&mut self, diagonal: impl Iterator<Item = Vector>) {
        self.blocks.fill(Block::default());
        for (block, [x, y, angle]) in self.diagonal.iter_mut().zip(diagonal) {
            *block = [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, angle]];
        }
    }

    /// Adds `weight` times the square of a row, of which a side with no node has no part.
    #[inline(always)]
    pub fn add(&mut self, nodes: [Option<u32>; 2], row: &[Vector; 2], weight: f64) {
        for (node, part) in nodes.iter().zip(row) {
            if let Some(node) = *node {
                add_outer(&mut self.diagonal[node as usize], part, part, weight);
            }
        }
        if let [Some(first), Some(second)] = nodes {
            let (block, side) = self.block_of([first, second]);
            add_outer(&mut self.blocks[block], &row[1 - side], &row[side], weight);
        }
    }

    pub fn factor(&mut self) {
        self.wholes.clear();
        let wholes = (self.diagonal.iter()).map(|block| [block[0][0], block[1][1], block[2][2]]);
        self.wholes.extend(wholes);
        for node in self.order.iter().map(|&node| node as usize) {
            let triangle = Triangle::of(&self.diagonal[node], &self.wholes[node]);
            self.triangles[node] = triangle;
            let (around, start) = (&self.neighbours[node], self.starts[node] as usize);
            for (place, &other) in around.iter().enumerate() {
                let own = self.blocks[start + place].map(|row| triangle.forward(row));
                self.blocks[start + place] = own;
                subtract_product(&mut self.diagonal[other as usize], &own, &own);
                for (before, &earlier) in around[..place].iter().enumerate() {
                    let (sides, (block, side)) = (
                        [own, self.blocks[start + before]],
                        self.block_of([other, earlier]),
                    );
                    subtract_product(&mut self.blocks[block], &sides[1 - side], &sides[side]);
                }
            }
        }
    }

    /// Replaces the right-hand side by the solution.
    pub fn solve(&self, values: &mut [Vector]) {
        let column = |node: usize| {
            self.neighbours[node]
                .iter()
                .zip(&self.blocks[self.starts[node] as usize..])
        };
        for node in self.order.iter().map(|&node| node as usize) {
            let own = self.triangles[node].forward(values[node]);
            values[node] = own;
            for (&other, block) in column(node) {
                for (value, row) in values[other as usize].iter_mut().zip(block) {
                    *value -= dot(row, &own);
                }
            }
        }
        for node in self.order.iter().rev().map(|&node| node as usize) {
            let mut own = values[node];
            for (&other, block) in column(node) {
                for (row, &value) in block.iter().zip(&values[other as usize]) {
                    own = std::array::from_fn(|axis| own[axis] - row[axis] * value);
                }
            }
            values[node] = self.triangles[node].backward(own);
        }
    }
}
