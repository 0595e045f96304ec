"""Find, read and carry forward the written answers that `build.documents` names."""
