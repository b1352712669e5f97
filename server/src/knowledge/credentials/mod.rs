//! Telling a credential by its name or by its look.

mod shapes;

pub use shapes::find_by_shape;

use crate::base::names::squash;

/// Keys that hold only secrets, even where a slip above them hides the schema.
pub const SECRET_SECTIONS: [&str; 1] = ["stringData"];

/// Whether a name plainly says that its value is a password or the like.
pub fn is_password_name(name: &str) -> bool {
    const ENDINGS: [&str; 9] = [
        "password",
        "passwd",
        "passphrase",
        "clientsecret",
        "secretaccesskey",
        "apikey",
        "apitoken",
        "accesstoken",
        "authtoken",
    ];
    const SWITCHES: [&str; 12] = [
        "require", "enable", "disable", "allow", "use", "generate", "manage", "force", "skip", "has", "reset", "change",
    ];
    // Every key of every input comes here, and few end as these do.
    let tail = name.as_bytes().last_chunk().map(|tail: &[u8; 3]| tail.map(|byte| byte.to_ascii_lowercase()));
    if !tail.is_some_and(|tail| ENDINGS.iter().any(|ending| ending.as_bytes().last_chunk() == Some(&tail))) {
        return false;
    }
    let name = squash(name).replace('.', "");
    ENDINGS.iter().any(|ending| name.ends_with(ending))
        && !SWITCHES.iter().any(|switch| name.starts_with(switch) && !name.starts_with("user"))
}

/// Whether an input that a schema marks secret holds a credential, and not a payload or an id.
pub fn is_credential_name(name: &str) -> bool {
    const WORDS: [&str; 7] = ["password", "passphrase", "secret", "token", "key", "credential", "connectionstring"];
    const HARMLESS: [&str; 8] = ["id", "ids", "name", "arn", "path", "file", "version", "publickey"];
    let name = squash(name);
    WORDS.iter().any(|word| name.contains(word)) && !HARMLESS.iter().any(|ending| name.ends_with(ending))
}

/// Whether a value only says where the secret is, or that there is none.
pub fn is_pointer(text: &str) -> bool {
    const STARTS: [&str; 13] = [
        "/",
        "./",
        "~/",
        "arn:",
        "$(",
        "${",
        "{{",
        "@Microsoft.KeyVault",
        "projects/",
        "secretref:",
        "vault:",
        "op://",
        "file:",
    ];
    is_placeholder(text) || STARTS.iter().any(|start| text.starts_with(start))
}

/// As [`is_pointer`], inside a script or document, whose own language has variables and templates.
pub fn stands_in_for_secret(text: &str) -> bool {
    let is_variable = text.strip_prefix('$').is_some_and(|rest| rest.starts_with(|next: char| !next.is_ascii_digit()));
    is_pointer(text) || is_variable || text.starts_with("{%") || (text.starts_with('%') && text[1..].contains('%'))
}

/// Whether a value is only there to be replaced.
pub fn is_placeholder(text: &str) -> bool {
    let text = text.trim().to_ascii_lowercase();
    text.is_empty()
        || text.starts_with("your-")
        || text.starts_with("your_")
        || (text.starts_with('<') && text.ends_with('>'))
}

pub fn looks_like_credential(text: &str) -> bool {
    const PREFIXES: [&str; 9] = ["AKIA", "ghp_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "sk-", "sk_live_", "pul-"];
    let is_word = text.len() >= 20 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-".contains(&byte));
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    // Names change between letters, capitals and digits at word breaks; random text does so all along.
    let changes = text.as_bytes().windows(2).filter(|pair| class(&pair[0]) != class(&pair[1])).count();
    let is_random = text.len() <= 128
        && changes * 2 > text.len()
        && [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase]
            .iter()
            .all(|has| text.as_bytes().iter().any(has));
    let user = text.split_once("://").and_then(|(_, rest)| rest.split(['/', ' ', '\n']).next()?.split_once('@'));
    let has_url_password =
        user.and_then(|(user, _)| user.split_once(':')).is_some_and(|(_, password)| !is_pointer(password));
    has_url_password
        || text.contains("PRIVATE KEY-----")
        || (is_word && (is_random || PREFIXES.iter().any(|prefix| text.starts_with(prefix))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_credentials_from_their_neighbours() {
        assert!(["adminPassword", "DB_PASSWORD", "userPassword"].into_iter().all(is_password_name));
        assert!(!["passwordLength", "secretName", "requirePassword"].into_iter().any(is_password_name));
        assert!(["postgres://app:pw@db/app", "q7Zp2Lx9Vb4Tn8Rw1Ks6Yd3H"].into_iter().all(looks_like_credential));
        assert!(
            !["Hello, world", "https://example.com:8443/a@b", "MyApplicationBucket2024"]
                .into_iter()
                .any(looks_like_credential)
        );
    }
}
