//! Uses the results of the null analysis in a proof.
//!
//! A *fact* says that a value is not null. It may be assumed because all code that could break it has either an error
//! or a *need*: a null check left to the prover. Needs are proved separately from all other obligations.

use jvouch_contracts::{ElementKind, HeapField, initializers, is_source};
use jvouch_core::{Stmt, walk_deep};
use jvouch_ir::{Sort, Term};
use jvouch_nullness::{Claim, Note, View, facts, findings, is_strictly_checked};
use jvouch_semantics::method;
use jvouch_semantics::model::{ClassId, Code, MethodId, Type};
use jvouch_semantics::tree::{ExprKind, Owner};
use rustc_hash::FxHashMap;

use crate::emitter::notes::Entry;
use crate::emitter::{is_null, null};
use crate::memory::Snapshot;
use crate::terms::{Kind, PureCall};
use crate::{Logic, Obligation, non_null};

impl Logic<'_> {
    /// Makes these needs of the member, by their indices, the only obligations.
    pub fn prove_only_needs(&mut self, owner: Owner, view: View, wanted: Vec<usize>) {
        self.notes.subject = Some((owner, view, wanted));
    }

    /// Whether this proof checks code only because of `--verify=null`.
    pub fn is_lenient(&self) -> bool {
        matches!(self.notes.subject, Some((_, View::Lenient, _)))
    }

    /// The needs that the translation has reached. The others have not been checked.
    pub fn needs_reached(&self) -> Vec<usize> {
        self.notes.reached.clone()
    }

    /// Assumes the facts and checks the needs that apply before a statement of the current frame, or after it.
    pub fn apply_notes(&mut self, stmt: &Stmt, is_after: bool) {
        let frame = (self.frame.class, self.frame.method);
        if !self.notes.entered.contains(&frame) {
            self.notes.entered.push(frame);
            self.load_notes(frame.0, frame.1);
        }
        for entry in self.notes.by_place.get(&(address(stmt), is_after)).cloned().unwrap_or_default() {
            match entry {
                Entry::Fact(note, is_own) => self.assume_note(&note, is_own),
                Entry::Need(need, index) if !self.is_replaying => {
                    let failure = Obligation::new(Code::Null, need.blame, need.message).quoting(need.blame);
                    let holds = self.meaning_of(&need.note);
                    self.notes.reached.push(index);
                    self.check_in_any_proof(holds, Obligation { clause: need.declaration, ..failure });
                }
                Entry::Need(..) => {}
            }
        }
    }

    fn load_notes(&mut self, class: ClassId, member: Option<MethodId>) {
        let (db, subject) = (self.db, self.notes.subject.clone());
        let view = subject.as_ref().map_or(View::Strict, |it| it.1);
        if !is_source(db, class) {
            return;
        }
        let kinds = [false, true].into_iter().filter(|_| member.is_none_or(|it| method(db, it).is_constructor()));
        let initializers =
            kinds.filter(|is_static| !is_static || member.is_none()).flat_map(|it| initializers(db, class, it));
        for owner in initializers.map(|it| it.owner).chain(member.map(Owner::Method)) {
            let is_checked = view == View::Lenient || is_strictly_checked(db, owner);
            let Some(body) = is_checked.then(|| jvouch_core::body(db, owner)).flatten() else { continue };
            let mut places = Vec::new();
            walk_deep(&body.block, &mut |stmt| places.push(address(stmt)));
            let wanted = subject.as_ref().filter(|it| it.0 == owner).map(|it| &it.2);
            let known = facts(db, owner, view).iter().map(|it| (it.point, Entry::Fact(it.clone(), wanted.is_some())));
            let needs = wanted.zip(findings(db, owner, view)).into_iter().flat_map(|(wanted, found)| {
                wanted.iter().map(|at| (found.needs[*at].note.point, Entry::Need(found.needs[*at].clone(), *at)))
            });
            let mut entries: FxHashMap<_, Vec<Entry>> = FxHashMap::default();
            for (point, entry) in known.chain(needs) {
                entries.entry((places[point.statement as usize], point.is_after)).or_default().push(entry);
            }
            self.notes.by_place.extend(entries);
        }
    }

    fn assume_note(&mut self, note: &Note, is_own: bool) {
        // The analysis of another body assumed that its object was fully constructed, and that there was no heap
        // pollution.
        let may_be_unset = !is_own
            && matches!(note.operand.kind, ExprKind::Field { .. })
            && matches!(self.activation.kind, Kind::Constructor | Kind::StaticInitializer);
        let may_be_polluted = self.vocabulary.is_polluted && !self.is_lenient();
        if !may_be_unset && !may_be_polluted {
            let holds = self.meaning_of(note);
            self.assume(holds);
        }
    }

    fn meaning_of(&mut self, note: &Note) -> Term {
        let value = self.operand(&note.operand);
        match note.claim {
            Claim::NonNull => non_null(&value),
            Claim::Filled(depth) => is_null(&value).or(&self.is_filled(&value, &note.operand.ty, depth)),
            Claim::Holds(test) => {
                let call = PureCall {
                    method: test,
                    receiver: Some((value.clone(), test.class)),
                    arguments: Vec::new(),
                    is_super: false,
                };
                let scope = self.code_scope();
                is_null(&value).or(&self.pure_call(&scope, &call))
            }
        }
    }

    fn is_filled(&mut self, array: &Term, ty: &Type, depth: u8) -> Term {
        let Some(row_type) = ty.element().filter(|_| depth > 0) else { return Term::bool(true) };
        let (bound, index) = self.bound(Sort::Int);
        let element =
            self.load(HeapField::Elements(ElementKind::of_array(ty)), array, &Snapshot::Current).select(&index);
        let is_set = non_null(&element).and(&self.is_filled(&element, row_type, depth - 1));
        Term::for_each(vec![bound], &element, index.within(&null(), &self.length(array)).implies(&is_set))
    }
}

fn address(stmt: &Stmt) -> usize {
    std::ptr::from_ref(stmt).addr()
}
