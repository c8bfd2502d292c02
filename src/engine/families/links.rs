//! Which task waits for which. A task may have several parents, as a job that several request does.

use alloc::vec::Vec;

use slab::Slab;

use crate::engine::TaskId;
use crate::engine::table::Table;

pub type LinkId = u32;

/// One end of a link.
#[derive(Clone, Copy)]
pub enum End {
    Parent = 0,
    Child = 1,
}

struct Link {
    tasks: [TaskId; 2],
    /// Where it stands in the list of each, so that it is removed in O(1).
    places: [u32; 2],
}

#[derive(Default)]
pub struct Links {
    links: Slab<Link>,
    lists: Table<[Vec<LinkId>; 2]>,
}

impl Links {
    /// The links at whose `end` the task is.
    pub fn of(&self, id: TaskId, end: End) -> &[LinkId] {
        self.lists.get(id).map_or(&[], |lists| &lists[end as usize])
    }

    pub fn task(&self, link: LinkId, end: End) -> TaskId {
        self.links[link as usize].tasks[end as usize]
    }

    pub fn find(&self, parent: TaskId, child: TaskId) -> Option<LinkId> {
        let (down, up) = (self.of(parent, End::Parent), self.of(child, End::Child));
        let shorter = if down.len() < up.len() { down } else { up };
        shorter.iter().copied().find(|&link| self.links[link as usize].tasks == [parent, child])
    }

    pub fn insert(&mut self, parent: TaskId, child: TaskId) -> LinkId {
        let (link, tasks) = (self.links.vacant_key() as LinkId, [parent, child]);
        let mut places = [0; 2];
        for end in 0..2 {
            let list = &mut self.lists.get_or_fill(tasks[end], &Default::default())[end];
            places[end] = list.len() as u32;
            list.push(link);
        }
        self.links.insert(Link { tasks, places });
        link
    }

    pub fn remove(&mut self, link: LinkId) {
        let Link { tasks, places } = self.links.remove(link as usize);
        for end in 0..2 {
            let list = &mut self.lists[tasks[end]][end];
            list.swap_remove(places[end] as usize);
            if let Some(&moved) = list.get(places[end] as usize) {
                self.links[moved as usize].places[end] = places[end];
            }
        }
    }
}
