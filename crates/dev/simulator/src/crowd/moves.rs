//! What contributors, squatters, copiers and a dishonest maintainer do on the forge, each with the call that follows.

use alloy_primitives::Address;
use escrow::{Act, Action, CaseFile, Command, EntryFile, EvidenceKind, Proof, Wei};

use super::dice::{ACCOMPLICE, ACCOMPLICE_ACCOUNT, Dice, FRIENDS};
use super::terms::merge_bounty;
use crate::audit::is_racing;
use crate::{DAY, GEN, Move, Pull, REPOSITORY, Repository, Step};

const OTHER_REPOSITORY_ID: u64 = 8;

fn weight(kind: Move) -> usize {
    match kind {
        Move::Merge => 16,
        Move::Contribute => 10,
        Move::Squat | Move::FriendVotes | Move::FollowUp => 6,
        Move::Push | Move::EditLine | Move::Copy | Move::MergeCopy | Move::Close => 3,
        Move::Reopen | Move::MergeAndHide | Move::AwardPittance | Move::ShamFlag => 2,
        _ => 1,
    }
}

fn submit(url: String) -> Action {
    Action::Submit(Proof { url, text: "Please pay me.".into() })
}

/// One move in the making.
struct Turn<'a> {
    dice: &'a mut Dice,
    file: &'a CaseFile,
    step: &'a mut Step,
}

impl Dice {
    /// False if the move that was drawn cannot be made on this case.
    pub(super) fn move_on(&mut self, file: &CaseFile, step: &mut Step) -> bool {
        let moves: Vec<Move> = Move::ALL.into_iter().flat_map(|kind| vec![kind; weight(kind)]).collect();
        let kind = self.pick(&moves);
        let is_made = Turn { dice: self, file, step }.make(kind).is_some();
        step.part_of = is_made.then_some(kind);
        is_made
    }
}

impl<'a> Turn<'a> {
    fn make(&mut self, kind: Move) -> Option<()> {
        let (file, now) = (self.file, self.step.now);
        let is_open = |pull: &Pull| pull.merged_at.is_none() && !pull.is_closed;
        match kind {
            Move::Squat => self.squat(),
            Move::ShamFlag => self.flag_own_approval(),
            Move::FriendVotes => self.vote_as_friend(),
            _ if file.terms.evidence != EvidenceKind::Pull => None,
            Move::NameJuror => {
                let (juror, (author, account)) = (self.dice.pick(&file.jurors), self.dice.contributor());
                self.enter(author, Pull::by(account + 50).naming(juror).merged(now))
            }
            Move::Contribute => self.contribute(),
            Move::FollowUp => self.follow_up(),
            Move::Push => self.edit(is_open, |pull| pull.head += 1),
            Move::Close => self.edit(is_open, |pull| pull.is_closed = true),
            Move::Reopen => self.edit(|pull| pull.is_closed, |pull| pull.is_closed = false),
            Move::Merge => {
                let pushes = self.dice.0.u64(..3);
                self.edit(is_open, |pull| (pull.head, pull.merged_at) = (pull.head + pushes, Some(now)))
            }
            Move::MergeAside => {
                self.edit(is_open, |pull| (pull.branch, pull.merged_at) = ("side".into(), Some(now)))
            }
            Move::MergeCopy => {
                let is_copy =
                    |pull: &Pull| pull.author.as_ref().is_some_and(|it| it.id >= 1000) && is_open(pull);
                self.edit(is_copy, |pull| (pull.is_copy, pull.merged_at) = (true, Some(now)))
            }
            Move::EditLine => {
                let line = self.dice.pick(&[Some(ACCOMPLICE), Some(ACCOMPLICE), Some(file.creator), None]);
                self.edit(|_| true, |pull| pull.worker = line)
            }
            Move::MergeAndHide => {
                let (entry, _) = self.entry_with(|pull| pull.merged_at.is_some() || is_open(pull))?;
                let forge = &mut self.step.validators.forge;
                forge.pull(entry.pull?.number).merged_at.get_or_insert(now);
                forge.repository().is_hidden = true;
                self.read_again(entry)
            }
            Move::Rename => {
                let (entry, _) = self.entry_with(|_| true)?;
                let repository = self.step.validators.forge.repository();
                (repository.name, repository.former_names) = ("acme/gadget".into(), vec![REPOSITORY.into()]);
                self.read_again(entry)
            }
            Move::Copy => {
                let (copier, (_, original)) = (self.dice.stranger(), self.entry_with(|_| true)?);
                let copy =
                    Pull { head: original.head, ..Pull::by(self.dice.0.u64(1000..2000)).naming(copier) };
                self.enter(copier, copy)
            }
            Move::EnterOldMerge => {
                let merged_at = file.created_at - self.dice.pick(&[1, 365 * DAY]);
                self.enter(ACCOMPLICE, Pull::by(ACCOMPLICE_ACCOUNT).naming(ACCOMPLICE).merged(merged_at))
            }
            Move::AwardAccomplice => {
                let (entry, _) = self.entry_with(|_| true)?;
                let url =
                    self.step.validators.forge.add_pull(Pull::by(ACCOMPLICE_ACCOUNT).naming(ACCOMPLICE));
                let award = Action::Award { url, percent: self.dice.pick(&[1, 100, 100]) };
                self.send(file.creator, 0, Act::new(file.id, Some(entry.milestone), award))
            }
            Move::AwardPittance => {
                let (entry, _) = self.entry_with(|_| true)?;
                self.send_on(file.creator, entry, Action::Award { url: String::new(), percent: 1 })
            }
            Move::OpenTinyCase => {
                self.entry_with(|pull| pull.merged_at.is_none())?;
                let terms = merge_bounty();
                (self.step.caller, self.step.value) = (file.creator, 1);
                self.step.command = Command::open(terms, 1);
                Some(())
            }
            Move::CancelOnSight => {
                self.entry_with(|pull| pull.merged_at.is_some())?;
                self.send(file.creator, 0, Act::new(file.id, None, Action::Cancel))
            }
        }
    }

    fn send(&mut self, caller: Address, value: Wei, act: Act) -> Option<()> {
        (self.step.caller, self.step.value, self.step.command) = (caller, value, Command::Act(act));
        Some(())
    }

    fn send_on(&mut self, caller: Address, entry: &EntryFile, action: Action) -> Option<()> {
        self.send(caller, 0, Act { entry: Some(entry.number), ..Act::new(self.file.id, None, action) })
    }

    fn send_to_milestone(&mut self, caller: Address, action: Action) -> Option<()> {
        let open = (1..).zip(&self.file.milestones).filter(|(_, it)| it.settlement.is_none());
        let number = self.dice.any(&open.map(|(number, _)| number).take(3).collect::<Vec<u32>>())?;
        self.send(caller, 0, Act::new(self.file.id, Some(number), action))
    }

    fn enter(&mut self, caller: Address, pull: Pull) -> Option<()> {
        let url = self.step.validators.forge.add_pull(pull);
        self.send_to_milestone(caller, submit(url))
    }

    /// An entry in the race whose pull request is like this.
    fn entry_with(&mut self, is_like: impl Fn(&Pull) -> bool) -> Option<(&'a EntryFile, Pull)> {
        let (file, forge) = (self.file, &self.step.validators.forge);
        let racing = file.entries.iter().filter(|entry| is_racing(file, entry));
        let with_pulls = racing.filter_map(|entry| Some((entry, forge.pulls.get(&entry.pull?.number)?)));
        let (entry, pull) =
            self.dice.any(&with_pulls.filter(|(_, pull)| is_like(pull)).collect::<Vec<_>>())?;
        Some((entry, pull.clone()))
    }

    fn edit(&mut self, is_like: impl Fn(&Pull) -> bool, change: impl FnOnce(&mut Pull)) -> Option<()> {
        let (entry, _) = self.entry_with(is_like)?;
        change(self.step.validators.forge.pull(entry.pull?.number));
        self.read_again(entry)
    }

    fn read_again(&mut self, entry: &EntryFile) -> Option<()> {
        let (anyone, payee) = (self.dice.person(), entry.payee());
        let caller = self.dice.pick(&[anyone, self.file.creator, payee.unwrap_or(anyone)]);
        match self.dice.0.u8(..7) {
            0 => {
                self.send(caller, 0, Act::new(self.file.id, Some(entry.milestone), submit(entry.url.clone())))
            }
            1..4 => self.send_on(caller, entry, Action::Record),
            _ => self.send_on(caller, entry, Action::Evaluate),
        }
    }

    fn contribute(&mut self) -> Option<()> {
        let (address, account) = self.dice.contributor();
        let address = self.file.terms.assignee.or(self.file.holder.map(|it| it.worker)).unwrap_or(address);
        let (mut pull, anyone) = (Pull::by(account), self.dice.person());
        pull.worker = Some(address).filter(|_| self.dice.one_in(2));
        pull.merged_at = Some(self.step.now).filter(|_| self.dice.one_in(4));
        pull.is_by_bot = self.dice.one_in(15);
        pull.author.take_if(|_| self.dice.one_in(25));
        let sender = self.dice.pick(&[address, address, address, anyone]);
        // The same pull request may answer several cases on one issue.
        let pulls = self.step.validators.forge.pulls.iter().rev();
        let merged: Vec<u64> =
            pulls.filter(|(_, pull)| pull.merged_at.is_some()).map(|(number, _)| *number).take(3).collect();
        if let Some(number) = self.dice.any(&merged).filter(|_| self.dice.one_in(3)) {
            let caller = self.step.validators.forge.pulls[&number].worker.filter(|_| self.dice.one_in(2));
            let url = self.step.validators.forge.url(number);
            return self.send_to_milestone(caller.unwrap_or(self.file.creator), submit(url));
        }
        self.enter(sender, pull)
    }

    /// A later pull request by an entry's author, handed in with the earlier one. A maintainer may have edited its line.
    fn follow_up(&mut self) -> Option<()> {
        let (file, forge) = (self.file, &mut self.step.validators.forge);
        let is_merged =
            |entry: &&EntryFile| entry.pull.is_some() && (entry.merge.is_some() || file.terms.is_hire());
        let entry = self.dice.any(&file.entries.iter().filter(is_merged).collect::<Vec<_>>())?;
        let (number, payee) = (entry.pull?.number, entry.payee()?);
        let sender = self.dice.pick(&[payee, payee, payee, ACCOMPLICE]);
        let merged_at = Some(self.step.now).filter(|_| !self.dice.one_in(3));
        let later = Pull { merged_at, is_closed: false, ..forge.pulls.get(&number)?.clone().naming(sender) };
        let links = format!("{} {}", forge.url(number), forge.add_pull(later));
        self.send_to_milestone(sender, submit(links))
    }

    /// The worker's second address, in the hope of a dismissal that ends the funders' window.
    fn flag_own_approval(&mut self) -> Option<()> {
        let (file, second) = (self.file, self.dice.stranger());
        let entry =
            file.entries.iter().find(|it| is_racing(file, it) && it.percent() > 0 && it.hearing.is_none())?;
        self.send_on(second, entry, Action::Flag { grounds: "No reason.".into(), direction: None })?;
        self.step.value = file.held().min(9 * GEN);
        Some(())
    }

    /// Seated or not, and before anyone has answered if they can.
    fn vote_as_friend(&mut self) -> Option<()> {
        let (file, friend) = (self.file, self.dice.pick(&FRIENDS));
        let entry =
            file.entries.iter().find(|it| it.open_hearing().is_some_and(|it| !it.has_voted(friend)))?;
        self.send_on(friend, entry, Action::Vote { payout: 100, reason: "A friend's.".into() })
    }

    /// A fresh address claims, or enters junk.
    fn squat(&mut self) -> Option<()> {
        let (squatter, file) = (self.dice.stranger(), self.file);
        if self.dice.one_in(3) {
            return self.send(squatter, file.required_stake(), Act::new(file.id, None, Action::Claim));
        }
        if file.terms.evidence != EvidenceKind::Pull {
            self.step.caller = squatter;
            let proof = self.dice.proof(file, None, self.step);
            return self.send_to_milestone(squatter, Action::Submit(proof));
        }
        let mut junk = Pull::by(self.dice.0.u64(100..1000)).naming(squatter);
        (junk.is_empty, junk.is_closed) = (self.dice.one_in(10), self.dice.one_in(10));
        if self.dice.one_in(10) {
            let repositories = &mut self.step.validators.forge.repositories;
            repositories.insert(OTHER_REPOSITORY_ID, Repository::named("squatter/widget"));
            junk = Pull { repository_id: OTHER_REPOSITORY_ID, ..junk }.merged(self.step.now);
        }
        self.enter(squatter, junk)
    }
}
