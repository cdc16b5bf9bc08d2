// The page's policy lets no string become a script's address, except through here.
const policy = globalThis.trustedTypes?.createPolicy("own-scripts", { createScriptURL: (address) => address });

/** @param {string} address One that is written in the page's own code. */
export const ownScript = (address) => policy?.createScriptURL(address) ?? address;
