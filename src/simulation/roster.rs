//! Which ball is in which of the solver's slots, in a scene where balls come and go.

use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tenant {
    None,
    /// One of the scene's own balls, or one from a source.
    Ordinary,
    /// One that the user added.
    Added,
}

#[derive(Clone)]
pub struct Roster {
    tenants: Vec<Tenant>,
    /// For each slot. A vacant one keeps the id of its last ball.
    ids: Vec<usize>,
    /// Where each of the scene's listed balls is or was, since their colour cycles and trails look
    /// for them in every tick.
    listed: Arc<[usize]>,
    next_id: usize,
    count: usize,
    added: usize,
}

impl Roster {
    /// For `count` balls whose ids are their slots, and of which the first are `listed`.
    pub fn new(count: usize, listed: usize) -> Self {
        Self {
            tenants: vec![Tenant::Ordinary; count],
            ids: (0..count).collect(),
            listed: (0..listed).collect(),
            next_id: count,
            count,
            added: 0,
        }
    }

    pub fn slots(&self) -> usize {
        self.ids.len()
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn next_id(&self) -> usize {
        self.next_id
    }

    pub fn added(&self) -> usize {
        self.added
    }

    pub fn tenant(&self, slot: usize) -> Tenant {
        self.tenants.get(slot).copied().unwrap_or(Tenant::None)
    }

    pub fn id_in(&self, slot: usize) -> usize {
        self.ids[slot]
    }

    pub fn slot_of(&self, id: usize) -> Option<usize> {
        let holds = |&slot: &usize| self.tenant(slot) != Tenant::None && self.ids[slot] == id;
        match self.listed.get(id) {
            Some(&slot) => Some(slot).filter(holds),
            None => (0..self.slots()).find(holds),
        }
    }

    /// The slots that hold a ball, in rising order.
    pub fn occupied(&self) -> impl Iterator<Item = usize> {
        (0..self.slots()).filter(|&slot| self.tenants[slot] != Tenant::None)
    }

    /// Adds a vacant slot, and returns it.
    pub fn open_slot(&mut self) -> usize {
        self.tenants.push(Tenant::None);
        self.ids.push(usize::MAX);
        self.slots() - 1
    }

    /// Gives the next id to a ball that has entered a vacant slot, and returns it.
    pub fn enter(&mut self, slot: usize, tenant: Tenant) -> usize {
        self.enter_as(self.next_id, slot, tenant)
    }

    /// The id may be that of a ball that was removed, and is now put back.
    pub fn enter_as(&mut self, id: usize, slot: usize, tenant: Tenant) -> usize {
        (self.tenants[slot], self.ids[slot]) = (tenant, id);
        self.next_id = self.next_id.max(id + 1);
        self.count += 1;
        self.added += usize::from(tenant == Tenant::Added);
        self.ids[slot]
    }

    pub fn vacate(&mut self, slot: usize) {
        let tenant = std::mem::replace(&mut self.tenants[slot], Tenant::None);
        self.count -= usize::from(tenant != Tenant::None);
        self.added -= usize::from(tenant == Tenant::Added);
    }

    /// Keeps just the balls in these slots, which become slots 0, 1, 2 and so on.
    pub fn compact(&mut self, kept: &[usize]) {
        self.tenants = kept.iter().map(|&slot| self.tenants[slot]).collect();
        self.ids = kept.iter().map(|&slot| self.ids[slot]).collect();
        let listed = Arc::make_mut(&mut self.listed);
        for (slot, &id) in self.ids.iter().enumerate() {
            if let Some(place) = listed.get_mut(id) {
                *place = slot;
            }
        }
        self.count = kept.len();
        let is_added = |&&tenant: &&Tenant| tenant == Tenant::Added;
        self.added = self.tenants.iter().filter(is_added).count();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.tenants[..]) + size_of_val(&self.ids[..])
    }
}
