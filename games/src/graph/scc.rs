//! Strongly connected components, by Pearce's variant of Tarjan's algorithm, without recursion.

use crate::interrupt::{Deadline, Expired};

/// The strongly connected components of a graph. Each comes after all that it can reach. Within one, the
/// nodes are in depth-first postorder, so most edges lead to an earlier node.
#[derive(Debug, Default)]
pub(crate) struct Sccs {
    nodes: Vec<u32>,
    /// The ranges of `nodes` that are components with a cycle. Every other node is a component by itself.
    cyclic: Vec<(u32, u32)>,
}

/// A run of consecutive nodes in the order of [`Sccs`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment<'a> {
    pub(crate) nodes: &'a [u32],
    /// Whether the nodes are one component with a cycle. If not, none of them lies on a cycle.
    pub(crate) cyclic: bool,
}

impl Segment<'_> {
    /// Each of its components by itself, in order.
    pub(crate) fn components(self) -> impl Iterator<Item = Self> {
        let Self { nodes, cyclic } = self;
        nodes.chunks(if cyclic { nodes.len() } else { 1 }).map(move |nodes| Self { nodes, cyclic })
    }
}

struct Frame<I> {
    node: u32,
    entered: u32,
    looped: bool,
    successors: I,
}

const UNSEEN: u32 = 0;
const PLACED: u32 = u32::MAX;

impl Sccs {
    /// The components that `roots` reach, in a graph whose nodes are below `len`.
    pub(crate) fn new<I: Iterator<Item = u32>>(
        len: usize,
        roots: impl IntoIterator<Item = u32>,
        successors: impl Fn(u32) -> I,
        deadline: Deadline,
    ) -> Result<Self, Expired> {
        let mut sccs = Self::default();
        let mut low = vec![UNSEEN; len];
        let mut path: Vec<Frame<I>> = vec![];
        let mut finished: Vec<u32> = vec![];
        let mut time = 0;
        for root in roots {
            let mut entering = (low[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    time += 1;
                    deadline.check_at(time as usize)?;
                    low[node as usize] = time;
                    path.push(Frame { node, entered: time, looped: false, successors: successors(node) });
                }
                let Some(frame) = path.last_mut() else { break };
                let node = frame.node;
                let mut least = low[node as usize];
                for next in &mut frame.successors {
                    if low[next as usize] == UNSEEN {
                        entering = Some(next);
                        break;
                    }
                    frame.looped |= next == node;
                    least = least.min(low[next as usize]);
                }
                low[node as usize] = least;
                if entering.is_some() {
                    continue;
                }
                if least == frame.entered {
                    sccs.place(node, frame.looped, &mut finished, &mut low);
                    path.pop();
                } else {
                    finished.push(node);
                    path.pop();
                    let parent = path.last().expect("a search begins at the root of a component").node;
                    low[parent as usize] = low[parent as usize].min(least);
                }
            }
        }
        Ok(sccs)
    }

    /// Appends the component of `root`, whose other nodes are at the end of `finished`.
    #[inline]
    fn place(&mut self, root: u32, looped: bool, finished: &mut Vec<u32>, low: &mut [u32]) {
        let entered = low[root as usize];
        let others = finished.iter().rev().take_while(|&&node| low[node as usize] >= entered).count();
        if others > 0 || looped {
            let start = self.nodes.len();
            self.cyclic.push((start as u32, (start + others + 1) as u32));
            for node in finished.drain(finished.len() - others..) {
                low[node as usize] = PLACED;
                self.nodes.push(node);
            }
        }
        low[root as usize] = PLACED;
        self.nodes.push(root);
    }

    /// Every node reached, in order.
    pub(crate) fn nodes(&self) -> &[u32] {
        &self.nodes
    }

    /// Renames each node.
    pub(crate) fn renamed(mut self, name: impl Fn(u32) -> u32) -> Self {
        self.nodes.iter_mut().for_each(|node| *node = name(*node));
        self
    }

    /// Each component by itself, in order.
    pub(crate) fn components(&self) -> impl Iterator<Item = Segment<'_>> {
        self.segments().flat_map(Segment::components)
    }

    /// The order, cut before and after each component with a cycle.
    pub(crate) fn segments(&self) -> impl DoubleEndedIterator<Item = Segment<'_>> + Clone {
        let cut = |index: usize| match self.cyclic.get(index / 2) {
            Some(&(start, end)) => (if index.is_multiple_of(2) { start } else { end }) as usize,
            None => self.nodes.len(),
        };
        (0..=2 * self.cyclic.len()).map(move |index| Segment {
            nodes: &self.nodes[index.checked_sub(1).map_or(0, cut)..cut(index)],
            cyclic: index % 2 == 1,
        })
    }
}
