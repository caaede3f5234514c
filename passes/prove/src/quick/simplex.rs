//! Whether bounds on linear forms have a rational solution, by the simplex method.

use smallvec::SmallVec;

use super::GaveUp;
use super::clauses::Literal;
use super::fraction::Fraction;

pub type Column = u32;

/// After this many pivots in one check, columns are chosen in order, which cannot cycle.
const FREE_PIVOTS: u32 = 40;

type Bound = Option<(i128, Literal)>;

/// `basic` equals the sum of the entries, which are in the order of their columns and none of which is basic.
struct Row {
    basic: Column,
    entries: Vec<(Column, Fraction)>,
}

impl Row {
    fn coefficient(&self, column: Column) -> &Fraction {
        &self.entries
            [self.entries.binary_search_by_key(&column, |it| it.0).expect("the rows that use a column have it")]
        .1
    }
}

/// The value of one that is not basic lies within its bounds.
struct Variable {
    value: Fraction,
    /// Lower, then upper.
    bounds: [Bound; 2],
    row: Option<usize>,
    /// The rows that have an entry for it.
    uses: SmallVec<[u32; 4]>,
    is_suspect: bool,
}

#[derive(Default)]
pub struct Simplex {
    variables: Vec<Variable>,
    rows: Vec<Row>,
    /// Includes every column that breaks a bound.
    suspects: Vec<Column>,
    replaced: Vec<(Column, bool, Bound)>,
    levels: Vec<usize>,
    pub work: u64,
}

impl Simplex {
    fn at(&mut self, column: Column) -> &mut Variable {
        &mut self.variables[column as usize]
    }

    pub fn value(&self, column: Column) -> &Fraction {
        &self.variables[column as usize].value
    }

    /// What a basic column is the sum of.
    pub fn entries(&self, column: Column) -> &[(Column, Fraction)] {
        self.variables[column as usize].row.map_or(&[], |row| &self.rows[row].entries)
    }

    pub fn add_column(&mut self, start: i128) -> Column {
        self.variables.push(Variable {
            value: Fraction::whole(start),
            bounds: [None; 2],
            row: None,
            uses: SmallVec::new(),
            is_suspect: false,
        });
        self.variables.len() as Column - 1
    }

    /// A column that always equals the sum.
    pub fn add_sum(&mut self, parts: &[(Column, i128)]) -> Column {
        let (basic, row) = (self.add_column(0), self.rows.len());
        self.rows.push(Row { basic, entries: Vec::new() });
        self.at(basic).row = Some(row);
        for &(column, factor) in parts {
            let factor = &Fraction::whole(factor);
            self.at(basic).value = self.value(basic).plus(&self.value(column).times(factor));
            match self.at(column).row {
                Some(defining) => self.add_to_row(row, factor, &self.rows[defining].entries.clone()),
                None => self.add_to_row(row, factor, &[(column, Fraction::whole(1))]),
            }
        }
        basic
    }

    fn add_to_row(&mut self, row: usize, factor: &Fraction, addend: &[(Column, Fraction)]) {
        let entries = &mut self.rows[row].entries;
        for (column, coefficient) in addend {
            let (change, uses) = (coefficient.times(factor), &mut self.variables[*column as usize].uses);
            self.work += change.cost();
            match entries.binary_search_by_key(column, |it| it.0) {
                Err(at) => {
                    entries.insert(at, (*column, change));
                    uses.push(row as u32);
                }
                Ok(at) if entries[at].1 == change.negated() => {
                    entries.remove(at);
                    uses.iter().position(|it| *it == row as u32).map(|at| uses.swap_remove(at));
                }
                Ok(at) => entries[at].1 = entries[at].1.plus(&change),
            }
        }
    }

    pub fn open_level(&mut self) {
        self.levels.push(self.replaced.len());
    }

    /// Bounds only loosen, so the values stay good.
    pub fn backtrack(&mut self, level: usize) {
        for (column, is_upper, bound) in self.replaced.drain(self.levels[level]..).rev() {
            self.variables[column as usize].bounds[usize::from(is_upper)] = bound;
        }
        self.levels.truncate(level);
    }

    fn suspect(&mut self, column: Column) {
        if !std::mem::replace(&mut self.at(column).is_suspect, true) {
            self.suspects.push(column);
        }
    }

    /// Adds a bound, or returns the clause that says that it contradicts the opposite one.
    pub fn restrict(&mut self, column: Column, is_upper: bool, bound: i128, reason: Literal) -> Option<Vec<Literal>> {
        let (side, bounds) = (usize::from(is_upper), self.at(column).bounds);
        let is_tighter = |other: i128| if is_upper { bound < other } else { bound > other };
        if bounds[side].is_some_and(|it| !is_tighter(it.0)) {
            return None;
        }
        if let Some((_, opposite)) = bounds[1 - side].filter(|it| is_tighter(it.0)) {
            return Some(vec![!reason, !opposite]);
        }
        self.replaced.push((column, is_upper, bounds[side]));
        self.at(column).bounds[side] = Some((bound, reason));
        if self.broken_side(column).is_some() {
            if self.at(column).row.is_some() {
                self.suspect(column);
            } else {
                self.shift(column, &Fraction::whole(bound).plus(&self.value(column).negated()));
            }
        }
        None
    }

    /// The bound that the column's value breaks, with whether it is the upper one.
    fn broken_side(&self, column: Column) -> Option<(bool, i128, Literal)> {
        let Variable { value, bounds: [lower, upper], .. } = &self.variables[column as usize];
        let below = lower.filter(|it| value.is_below(it.0)).map(|it| (false, it.0, it.1));
        below.or_else(|| upper.filter(|it| value.is_above(it.0)).map(|it| (true, it.0, it.1)))
    }

    /// Moves a column that is not basic, and the basic ones with it.
    pub fn shift(&mut self, column: Column, by: &Fraction) {
        self.at(column).value = self.value(column).plus(by);
        for at in 0..self.at(column).uses.len() {
            let row = &self.rows[self.variables[column as usize].uses[at] as usize];
            let (basic, change) = (row.basic, row.coefficient(column).times(by));
            self.at(basic).value = self.value(basic).plus(&change);
            self.suspect(basic);
            self.work += self.value(basic).cost();
        }
    }

    /// Whether that would keep all bounds, and keep an integer each column that passes the test and is one.
    pub fn may_shift(&mut self, column: Column, by: i128, is_settled: impl Fn(Column) -> bool) -> bool {
        let (by, mut work) = (Fraction::whole(by), 0);
        let mut allows = |moved: Column, change: &Fraction| {
            let Variable { value, bounds: [lower, upper], .. } = &self.variables[moved as usize];
            let next = value.plus(change);
            work += next.cost();
            lower.is_none_or(|it| !next.is_below(it.0))
                && upper.is_none_or(|it| !next.is_above(it.0))
                && (next.is_integer() || !value.is_integer() || !is_settled(moved))
        };
        let mut rows = self.variables[column as usize].uses.iter().map(|it| &self.rows[*it as usize]);
        let is_allowed = allows(column, &by) && rows.all(|row| allows(row.basic, &row.coefficient(column).times(&by)));
        self.work += work;
        is_allowed
    }

    /// Finds values within all bounds, or returns a clause that says why there are none.
    pub fn check(&mut self, work_limit: u64) -> Result<Option<Vec<Literal>>, GaveUp> {
        for pivots in 0.. {
            let mut suspects = std::mem::take(&mut self.suspects);
            suspects.retain(|it| {
                self.at(*it).is_suspect = self.broken_side(*it).is_some();
                self.at(*it).is_suspect
            });
            self.suspects = suspects;
            let Some((basic, broken)) = self.suspects.iter().min().and_then(|it| Some((*it, self.broken_side(*it)?)))
            else {
                break;
            };
            let row = self.variables[basic as usize].row.filter(|_| self.work <= work_limit).ok_or(GaveUp)?;
            let (is_above, target, reason) = broken;
            // The bound that keeps an entry from moving the basic column the right way, if it sits on it.
            let blocker = |(column, coefficient): &(Column, Fraction)| {
                let variable = &self.variables[*column as usize];
                variable.bounds[usize::from(coefficient.is_positive() != is_above)]
                    .filter(|it| variable.value == Fraction::whole(it.0))
            };
            let entries = &self.rows[row].entries;
            self.work += entries.len() as u64;
            let cost = |it: &&(Column, Fraction)| {
                (pivots < FREE_PIVOTS).then(|| (!it.1.is_unit(), self.variables[it.0 as usize].uses.len()))
            };
            let Some((entering, coefficient)) =
                entries.iter().filter(|it| blocker(it).is_none()).min_by_key(cost).cloned()
            else {
                return Ok(Some(entries.iter().filter_map(blocker).map(|it| !it.1).chain([!reason]).collect()));
            };
            let distance = Fraction::whole(target).plus(&self.value(basic).negated());
            self.shift(entering, &distance.times(&coefficient.inverse()));
            self.pivot(row, entering, coefficient);
        }
        Ok(None)
    }

    /// Makes `entering` the basic column of the row.
    fn pivot(&mut self, row: usize, entering: Column, coefficient: Fraction) {
        let (leaving, scale) =
            (std::mem::replace(&mut self.rows[row].basic, entering), coefficient.inverse().negated());
        self.add_to_row(row, &Fraction::whole(-1), &[(entering, coefficient), (leaving, Fraction::whole(1))]);
        for entry in &mut self.rows[row].entries {
            entry.1 = entry.1.times(&scale);
        }
        (self.at(leaving).row, self.at(entering).row) = (None, Some(row));
        self.suspect(entering);
        let solved = self.rows[row].entries.clone();
        for other in std::mem::take(&mut self.at(entering).uses) {
            let entries = &mut self.rows[other as usize].entries;
            let at = entries.binary_search_by_key(&entering, |it| it.0).expect("the rows that use a column have it");
            let factor = entries.remove(at).1;
            self.add_to_row(other as usize, &factor, &solved);
        }
    }
}
