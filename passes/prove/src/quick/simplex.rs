//! Whether bounds on linear forms have a rational solution, by the simplex method.
//!
//! A *form* is a linear sum of columns. Most forms never violate a bound, so a basic form is *dormant*: it has no row
//! in the tableau, and its value is computed from its parts.

use smallvec::SmallVec;

use super::GaveUp;
use super::clauses::Literal;
use super::fraction::Fraction;

pub type Column = u32;

/// After this many pivots in one check, columns are chosen in index order (Bland's rule), which cannot cycle.
const FREE_PIVOTS: u32 = 40;

type Bound = Option<(i128, Literal)>;
/// The entries of a row, sorted by column. None of those columns is basic.
type Entries = Vec<(Column, Fraction)>;

/// A column of the tableau. If it is not basic, its value lies within its bounds.
#[derive(Default)]
struct Variable {
    /// None while it is dormant.
    value: Option<Fraction>,
    /// Lower, then upper.
    bounds: [Bound; 2],
    /// For a form, the columns and coefficients that it sums. None of those columns is a form.
    parts: SmallVec<[(Column, i128); 2]>,
    /// The forms that it is a part of.
    forms: Vec<Column>,
    /// For a basic variable that is not a form, its row in the tableau.
    row: Entries,
    /// The variables whose rows have an entry for it.
    uses: SmallVec<[Column; 4]>,
    is_suspect: bool,
}

#[derive(Default)]
pub struct Simplex {
    variables: Vec<Variable>,
    /// The columns to check. They include every column that violates a bound.
    suspects: Vec<Column>,
    replaced: Vec<(Column, bool, Bound)>,
    levels: Vec<usize>,
    pub work: u64,
}

/// Adds a multiple of `addend` to a row, and returns the work done. `note` is called for each column that enters (true)
/// or leaves (false) the row.
fn add_to(
    entries: &mut Entries,
    factor: &Fraction,
    addend: &[(Column, Fraction)],
    mut note: impl FnMut(Column, bool),
) -> u64 {
    let mut work = 0;
    for (column, coefficient) in addend {
        let change = coefficient.times(factor);
        work += change.cost();
        match entries.binary_search_by_key(column, |it| it.0) {
            Err(at) => {
                entries.insert(at, (*column, change));
                note(*column, true);
            }
            Ok(at) => {
                entries[at].1 = entries[at].1.plus(&change);
                if entries[at].1 == Fraction::ZERO {
                    entries.remove(at);
                    note(*column, false);
                }
            }
        }
    }
    work
}

impl Simplex {
    fn at(&mut self, column: Column) -> &mut Variable {
        &mut self.variables[column as usize]
    }

    pub fn value(&self, column: Column) -> Fraction {
        let variable = &self.variables[column as usize];
        variable.value.clone().unwrap_or_else(|| self.value_of(&variable.parts))
    }

    /// The value of a sum of columns that are not forms.
    pub fn value_of(&self, parts: &[(Column, i128)]) -> Fraction {
        let add_whole = |total: i128, &(column, factor): &(Column, i128)| {
            let value = self.variables[column as usize].value.as_ref()?.as_integer()?;
            total.checked_add(if factor.abs() == 1 { value * factor } else { value.checked_mul(factor)? })
        };
        parts.iter().try_fold(0, add_whole).filter(|it| *it != i128::MIN).map(Fraction::whole).unwrap_or_else(|| {
            parts.iter().fold(Fraction::ZERO, |total, it| total.plus(&self.value(it.0).times(&Fraction::whole(it.1))))
        })
    }

    /// The row of a basic column that is not a form.
    pub fn entries(&self, column: Column) -> &[(Column, Fraction)] {
        &self.variables[column as usize].row
    }

    fn coefficient(&self, basic: Column, column: Column) -> &Fraction {
        let row = self.entries(basic);
        &row[row.binary_search_by_key(&column, |it| it.0).expect("the rows that use a column have it")].1
    }

    pub fn add_column(&mut self, start: i128) -> Column {
        self.variables.push(Variable { value: Some(Fraction::whole(start)), ..Variable::default() });
        self.variables.len() as Column - 1
    }

    /// A column that always equals the sum.
    pub fn add_sum(&mut self, parts: &[(Column, i128)]) -> Column {
        let form = self.variables.len() as Column;
        self.variables.push(Variable { parts: parts.into(), ..Variable::default() });
        parts.iter().for_each(|part| self.at(part.0).forms.push(form));
        form
    }

    pub fn open_level(&mut self) {
        self.levels.push(self.replaced.len());
    }

    /// Restores earlier bounds. That only loosens them, so the current values stay valid.
    pub fn backtrack(&mut self, level: usize) {
        for (column, is_upper, bound) in self.replaced.drain(self.levels[level]..).rev() {
            self.variables[column as usize].bounds[usize::from(is_upper)] = bound;
        }
        self.levels.truncate(level);
    }

    fn suspect(&mut self, column: Column) {
        let variable = &mut self.variables[column as usize];
        if variable.bounds.iter().any(Option::is_some) && !std::mem::replace(&mut variable.is_suspect, true) {
            self.suspects.push(column);
        }
    }

    /// Adds a bound, or returns the clause that says that it contradicts the opposite one.
    pub fn restrict(&mut self, column: Column, is_upper: bool, bound: i128, reason: Literal) -> Option<Vec<Literal>> {
        let (side, bounds) = (usize::from(is_upper), &self.variables[column as usize].bounds);
        let is_tighter = |other: i128| if is_upper { bound < other } else { bound > other };
        if bounds[side].is_some_and(|it| !is_tighter(it.0)) {
            return None;
        }
        if let Some((_, opposite)) = bounds[1 - side].filter(|it| is_tighter(it.0)) {
            return Some(vec![!reason, !opposite]);
        }
        self.replaced.push((column, is_upper, bounds[side]));
        self.at(column).bounds[side] = Some((bound, reason));
        if self.at(column).value.is_none() || !self.at(column).row.is_empty() {
            self.suspect(column);
        } else if self.broken_side(column).is_some() {
            self.shift(column, &Fraction::whole(bound).plus(&self.value(column).negated()));
        }
        None
    }

    /// The bound that the column's value breaks, with whether it is the upper one.
    fn broken_side(&self, column: Column) -> Option<(bool, i128, Literal)> {
        let [lower, upper] = &self.variables[column as usize].bounds;
        let value = (lower.is_some() || upper.is_some()).then(|| self.value(column))?;
        let below = lower.filter(|it| value.is_below(it.0)).map(|it| (false, it.0, it.1));
        below.or_else(|| upper.filter(|it| value.is_above(it.0)).map(|it| (true, it.0, it.1)))
    }

    /// Moves a column that is not basic, and the basic ones with it.
    pub fn shift(&mut self, column: Column, by: &Fraction) {
        self.add_to_value(column, by);
        for at in 0..self.at(column).uses.len() {
            let basic = self.at(column).uses[at];
            self.add_to_value(basic, &self.coefficient(basic, column).times(by));
            self.suspect(basic);
        }
    }

    fn add_to_value(&mut self, column: Column, change: &Fraction) {
        let value = self.value(column).plus(change);
        self.work += value.cost() + self.at(column).forms.len() as u64 / 2;
        self.at(column).value = Some(value);
        for at in 0..self.at(column).forms.len() {
            let form = self.at(column).forms[at];
            self.suspect(form);
        }
    }

    /// Moves a column, provided that no bound is violated and that each integral column which passes `is_settled` stays
    /// integral.
    pub fn try_shift(&mut self, column: Column, by: i128, is_settled: impl Fn(Column) -> bool) -> bool {
        self.work += 1 + self.at(column).uses.len() as u64;
        let (by, Variable { bounds: [lower, upper], uses, .. }) =
            (Fraction::whole(by), &self.variables[column as usize]);
        let next = self.value(column).plus(&by);
        let spoils = |basic: &Column| is_settled(*basic) && !self.coefficient(*basic, column).times(&by).is_integer();
        if lower.is_some_and(|it| next.is_below(it.0))
            || upper.is_some_and(|it| next.is_above(it.0))
            || uses.iter().any(spoils)
        {
            return false;
        }
        self.shift(column, &by);
        let is_kept = self.first_broken().is_none();
        if !is_kept {
            self.shift(column, &by.negated());
        }
        is_kept
    }

    fn first_broken(&mut self) -> Option<Column> {
        let mut suspects = std::mem::take(&mut self.suspects);
        self.work += suspects.len() as u64;
        suspects.retain(|it| {
            self.at(*it).is_suspect = self.broken_side(*it).is_some();
            self.at(*it).is_suspect
        });
        self.suspects = suspects;
        self.suspects.iter().min().copied()
    }

    /// What a basic column equals.
    fn row_of(&mut self, basic: Column) -> Entries {
        let mut row = self.entries(basic).to_vec();
        for &(part, factor) in &self.variables[basic as usize].parts {
            let itself = [(part, Fraction::whole(1))];
            let addend = if self.entries(part).is_empty() { &itself } else { self.entries(part) };
            self.work += add_to(&mut row, &Fraction::whole(factor), addend, |_, _| {});
        }
        row
    }

    /// Finds values within all bounds, or returns a clause that says why there are none.
    pub fn check(&mut self, work_limit: u64) -> Result<Option<Vec<Literal>>, GaveUp> {
        for pivots in 0.. {
            let Some((basic, (is_above, target, reason))) =
                self.first_broken().and_then(|it| Some((it, self.broken_side(it)?)))
            else {
                break;
            };
            if self.work > work_limit {
                return Err(GaveUp);
            }
            let row = self.row_of(basic);
            // The bound, if any, that stops this entry from moving the basic column in the required direction.
            let blocker = |(column, coefficient): &(Column, Fraction)| {
                let variable = &self.variables[*column as usize];
                variable.bounds[usize::from(coefficient.is_positive() != is_above)]
                    .filter(|it| variable.value == Some(Fraction::whole(it.0)))
            };
            let cost = |it: &&(Column, Fraction)| {
                let variable = &self.variables[it.0 as usize];
                (pivots < FREE_PIVOTS).then(|| (!it.1.is_unit(), variable.uses.len() + variable.forms.len()))
            };
            let Some((entering, coefficient)) = row.iter().filter(|it| blocker(it).is_none()).min_by_key(cost).cloned()
            else {
                return Ok(Some(row.iter().filter_map(blocker).map(|it| !it.1).chain([!reason]).collect()));
            };
            let distance = Fraction::whole(target).plus(&self.value(basic).negated());
            self.shift(entering, &distance.times(&coefficient.inverse()));
            self.at(basic).value = Some(Fraction::whole(target));
            self.pivot(basic, row, entering, &coefficient);
        }
        Ok(None)
    }

    /// Makes `entering` basic in place of `leaving`, which equals the row.
    fn pivot(&mut self, leaving: Column, mut row: Entries, entering: Column, coefficient: &Fraction) {
        for (column, _) in std::mem::take(&mut self.at(leaving).row) {
            self.note_use(column, leaving, false);
        }
        row.retain(|it| it.0 != entering);
        row.insert(row.partition_point(|it| it.0 < leaving), (leaving, Fraction::whole(-1)));
        let scale = coefficient.inverse().negated();
        row.iter_mut().for_each(|it| it.1 = it.1.times(&scale));
        self.work += row.len() as u64;
        for other in std::mem::take(&mut self.at(entering).uses) {
            let mut entries = std::mem::take(&mut self.at(other).row);
            let at = entries.binary_search_by_key(&entering, |it| it.0).expect("the rows that use a column have it");
            let factor = entries.remove(at).1;
            self.work += add_to(&mut entries, &factor, &row, |column, is_used| self.note_use(column, other, is_used));
            self.at(other).row = entries;
        }
        if self.at(entering).parts.is_empty() {
            row.iter().for_each(|it| self.note_use(it.0, entering, true));
            self.at(entering).row = row;
        } else {
            self.at(entering).value = None;
        }
        self.suspect(entering);
    }

    fn note_use(&mut self, column: Column, user: Column, is_used: bool) {
        let uses = &mut self.at(column).uses;
        if is_used {
            uses.push(user);
        } else if let Some(at) = uses.iter().position(|it| *it == user) {
            uses.swap_remove(at);
        }
    }
}
