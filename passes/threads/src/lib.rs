//! Which state threads share, which lock guards it, and where they race.
