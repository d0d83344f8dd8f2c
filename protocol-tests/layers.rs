//! The layering of `src/`, as docs/architecture.md lays it out.

use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().unwrap() == "rs").collect()
}

#[test]
fn each_folder_uses_only_those_below_it_in_the_manuals_table() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = std::fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = manual.lines().skip_while(|line| !line.starts_with("| Folder")).skip(2);
    let folders: Vec<&str> = rows.map_while(|row| row.split('`').nth(1)).collect();
    assert_eq!(folders.len() + 2, root.join("src").read_dir().unwrap().count());
    for (place, folder) in folders.iter().enumerate() {
        for path in sources(&root.join("src").join(folder)) {
            let code = std::fs::read_to_string(&path).unwrap();
            for above in &folders[..place] {
                assert!(!code.contains(&format!("crate::{above}")), "{path:?} uses {above}");
            }
            let terminal = ["println!(", "stdin()", "stdout()", "stderr()", "process::exit"];
            let may_use_it = ["python", "cli", "protocol"].contains(folder);
            assert!(may_use_it || !terminal.iter().any(|call| code.contains(call)), "{path:?}");
        }
    }
}
