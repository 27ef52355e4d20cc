// Who is signed in. The browser remembers one key, for new tabs. An open tab keeps the key that it
// began with, and empties itself when another tab signs out or brings another user's key.

const latestSignIn = () => localStorage.signIn ?? "";
let signIn = latestSignIn();
let isNew = false;

/** Whether this tab belonged to a user who is no longer signed in. */
export const wasSignedOut = (sessionStorage.signIn ?? signIn) !== signIn;
export let key = wasSignedOut ? "" : localStorage.token ?? "";

/** Send this key from now on. The browser remembers it only after `keep`. */
export function tryKey(text) {
  key = text.trim();
  isNew = true;
}

/** Call this once the service has accepted the key, with the user's name if it gives one. */
export function keep(user) {
  const isAnother = user && localStorage.user ? user !== localStorage.user : isNew && key !== localStorage.token;
  if (isNew) localStorage.token = key;
  if (user) localStorage.user = user;
  if (isAnother) markChange();
  if (isNew || isAnother) signIn = latestSignIn();
  sessionStorage.signIn = signIn;
}

export function signOut() {
  localStorage.removeItem("token");
  localStorage.removeItem("user");
  markChange();
  history.replaceState(null, "", location.pathname);
  location.reload();
}

function markChange() {
  localStorage.signIn = crypto.getRandomValues(new Uint32Array(2)).join("-");
  sessionStorage.clear();  // The last user's draft and edits.
}

function leaveIfSignedOut() {
  if (!("signIn" in sessionStorage) || signIn === latestSignIn()) return;
  document.body.hidden = true;
  location.reload();
}

if (wasSignedOut) sessionStorage.clear();
addEventListener("storage", leaveIfSignedOut);
addEventListener("pageshow", leaveIfSignedOut);  // Back may restore a page that missed the event.
