//! The names of objects, from ScummVM's `sky.cpt`.

/// Each name with its id, or `None` if the file does not have the expected layout.
pub fn names(mut file: &[u8]) -> Option<Vec<(String, u32)>> {
    fn word(file: &mut &[u8]) -> Option<usize> {
        file.split_off(..2).map(|bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into())
    }
    let file = &mut file;
    word(file).filter(|&version| version == 0)?;
    let lists = word(file).filter(|&count| count <= 16)?;
    let lengths: Vec<_> = (0..lists).map(|_| word(file)).collect::<Option<_>>()?;
    file.split_off(..8)?;
    let mut ids = Vec::new();
    for (list, length) in lengths.into_iter().enumerate() {
        for index in 0..Some(length).filter(|&length| length <= 4096)? {
            let size = word(file)?;
            if size != 0 {
                // Its kind, and its content.
                file.split_off(..2 + 2 * size)?;
                ids.push(list * 4096 + index);
            }
        }
    }
    let length = word(file)? | word(file)? << 16;
    let mut names = file.split_off(..length)?.split(|&byte| byte == 0);
    for _ in 0..word(file)? {
        ids.push(word(file)?);
        word(file)?;
    }
    let named = |id| Some((str::from_utf8(names.next()?).ok()?.to_owned(), id as u32));
    ids.into_iter().map(named).collect()
}
