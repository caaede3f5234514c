//! Class files, and the jars, folders and JDK images that hold them.
