#pragma once

#include <array>

// What comes with a compound in its salts and solvates, as neutral SMILES without stereo. An acid or a base that is
// often the drug itself, such as salicylic or valproic acid, is left out. Water and ammonia are kinds of their own.
namespace ged {

inline constexpr std::array kSolvents{
    "CO", "CCO", "CCCO", "CC(C)O", "CCCCO", "CC(C)(C)O", "OCCO", "CC(O)CO", "OCC(O)CO",  // alcohols
    "CC(C)=O", "CCC(C)=O", "CCOC(C)=O", "CCOCC", "COC(C)(C)C", "C1CCOC1", "C1COCCO1",    // ketones,
                                                                                         // esters,
                                                                                         // ethers
    "CC#N", "CS(C)=O", "CN(C)C=O", "CC(=O)N(C)C", "CN1CCCC1=O", "C[N+](=O)[O-]",         // polar aprotic
    "ClCCl", "ClC(Cl)Cl", "ClC(Cl)(Cl)Cl", "ClCCCl",                                     // chlorinated
    "c1ccccc1", "Cc1ccccc1", "CCCCC", "CCCCCC", "CCCCCCC", "C1CCCCC1",                   // hydrocarbons
};

// With the anions that take no proton.
inline constexpr std::array kMineralAcids{
    "F",
    "Cl",
    "Br",
    "I",
    "I[I-]I",
    "O[N+](=O)[O-]",
    "ON=O",
    "OS(=O)(=O)O",
    "OS(=O)O",
    "NS(=O)(=O)O",
    "OP(=O)(O)O",
    "OP(=O)(O)OP(=O)(O)O",
    "OC(=O)O",
    "OB(O)O",
    "OCl(=O)(=O)=O",
    "[O-]Cl(=O)(=O)=O",
    "SC#N",
    "N=C=S",
    "F[B-](F)(F)F",
    "F[P-](F)(F)(F)(F)F",
    "F[Sb-](F)(F)(F)(F)F",
    "[O-][N+](=O)[O-]",
    "c1ccccc1[B-](c1ccccc1)(c1ccccc1)c1ccccc1",
};

inline constexpr std::array kOrganicAcids{
    // Formic, acetic and its halides, propionic, butyric, pivalic, caproic, enanthic, caprylic, capric, lauric,
    // palmitic,
    // stearic, oleic and undecylenic acids.
    "OC=O",
    "CC(=O)O",
    "OC(=O)C(F)(F)F",
    "OC(=O)C(Cl)Cl",
    "OC(=O)C(Cl)(Cl)Cl",
    "CCC(=O)O",
    "CCCC(=O)O",
    "CC(C)(C)C(=O)O",
    "CCCCCC(=O)O",
    "CCCCCCC(=O)O",
    "CCCCCCCC(=O)O",
    "CCCCCCCCCC(=O)O",
    "CCCCCCCCCCCC(=O)O",
    "CCCCCCCCCCCCCCCC(=O)O",
    "CCCCCCCCCCCCCCCCCC(=O)O",
    "CCCCCCCCC=CCCCCCCCC(=O)O",
    "C=CCCCCCCCCC(=O)O",
    // Oxalic, malonic, succinic, glutaric, adipic, sebacic, maleic or fumaric, and oxoglutaric acids.
    "OC(=O)C(=O)O",
    "OC(=O)CC(=O)O",
    "OC(=O)CCC(=O)O",
    "OC(=O)CCCC(=O)O",
    "OC(=O)CCCCC(=O)O",
    "OC(=O)CCCCCCCCC(=O)O",
    "OC(=O)C=CC(=O)O",
    "OC(=O)CCC(=O)C(=O)O",
    // Glycolic, lactic, malic, tartaric, citric, mucic, gluconic, glucoheptonic, glucuronic, lactobionic and
    // ascorbic acids.
    "OCC(=O)O",
    "CC(O)C(=O)O",
    "OC(=O)CC(O)C(=O)O",
    "OC(=O)C(O)C(O)C(=O)O",
    "OC(=O)CC(O)(CC(=O)O)C(=O)O",
    "OC(=O)C(O)C(O)C(O)C(O)C(=O)O",
    "OCC(O)C(O)C(O)C(O)C(=O)O",
    "OCC(O)C(O)C(O)C(O)C(O)C(=O)O",
    "OC1OC(C(=O)O)C(O)C(O)C1O",
    "O=CC(O)C(O)C(O)C(O)C(=O)O",
    "OCC(O)C(OC1OC(CO)C(O)C(O)C1O)C(O)C(O)C(=O)O",
    "OCC(O)C1OC(=O)C(O)=C1O",
    // Benzoic, gentisic, mandelic, hippuric, 1- and 3-hydroxynaphthoic, pamoic, hibenzic, fendizoic,
    // dibenzoyltartaric and
    // picric acids.
    "OC(=O)c1ccccc1",
    "OC(=O)c1cc(O)ccc1O",
    "OC(=O)C(O)c1ccccc1",
    "OC(=O)CNC(=O)c1ccccc1",
    "OC(=O)c1ccc2ccccc2c1O",
    "OC(=O)c1cc2ccccc2cc1O",
    "OC(=O)c1cc2ccccc2c(Cc2c(O)c(C(=O)O)cc3ccccc23)c1O",
    "OC(=O)c1ccccc1C(=O)c1ccc(O)cc1",
    "OC(=O)c1ccccc1C(=O)c1ccc(O)c(-c2ccccc2)c1",
    "OC(=O)C(OC(=O)c1ccccc1)C(OC(=O)c1ccccc1)C(=O)O",
    "Oc1c([N+](=O)[O-])cc([N+](=O)[O-])cc1[N+](=O)[O-]",
    // Mesylate, triflate, esylate, edisylate, isethionate, besylate, tosylate, closylate, napsylates, napadisylate,
    // camsylate, the methyl, ethyl and lauryl sulfates, cyclamate, saccharinate and bistriflimide.
    "CS(=O)(=O)O",
    "OS(=O)(=O)C(F)(F)F",
    "CCS(=O)(=O)O",
    "OS(=O)(=O)CCS(=O)(=O)O",
    "OCCS(=O)(=O)O",
    "OS(=O)(=O)c1ccccc1",
    "Cc1ccc(S(=O)(=O)O)cc1",
    "OS(=O)(=O)c1ccc(Cl)cc1",
    "OS(=O)(=O)c1ccc2ccccc2c1",
    "OS(=O)(=O)c1cccc2ccccc12",
    "OS(=O)(=O)c1cccc2c(S(=O)(=O)O)cccc12",
    "CC1(C)C2CCC1(CS(=O)(=O)O)C(=O)C2",
    "COS(=O)(=O)O",
    "CCOS(=O)(=O)O",
    "CCCCCCCCCCCCOS(=O)(=O)O",
    "OS(=O)(=O)NC1CCCCC1",
    "O=C1NS(=O)(=O)c2ccccc12",
    "FC(F)(F)S(=O)(=O)NS(=O)(=O)C(F)(F)F",
    // Aspartic, glutamic, pyroglutamic, aceturic and orotic acids, and chlorotheophylline.
    "NC(CC(=O)O)C(=O)O",
    "NC(CCC(=O)O)C(=O)O",
    "OC(=O)C1CCC(=O)N1",
    "CC(=O)NCC(=O)O",
    "OC(=O)c1cc(=O)[nH]c(=O)[nH]1",
    "Cn1c(=O)c2[nH]c(Cl)nc2n(C)c1=O",
};

inline constexpr std::array kBases{
    // Simple amines, the ethanolamines, deanol, epolamine, tromethamine, meglumine, ethylenediamine,
    // benzathine,
    // piperazine, piperidine, morpholine, pyridine, lysine, arginine, choline and tetraalkylammonium.
    "CN",
    "CNC",
    "CN(C)C",
    "CCNCC",
    "CCN(CC)CC",
    "CC(C)N",
    "CC(C)(C)N",
    "CC(C)NC(C)C",
    "NC1CCCCC1",
    "C1CCCCC1NC1CCCCC1",
    "NCCO",
    "OCCNCCO",
    "OCCN(CCO)CCO",
    "CN(C)CCO",
    "OCCN1CCCC1",
    "NC(CO)(CO)CO",
    "CNCC(O)C(O)C(O)C(O)CO",
    "NCCN",
    "c1ccccc1CNCCNCc1ccccc1",
    "C1CNCCN1",
    "C1CCNCC1",
    "C1COCCN1",
    "c1ccncc1",
    "NCCCCC(N)C(=O)O",
    "NC(=N)NCCCC(N)C(=O)O",
    "NC(N)=NCCCC(N)C(=O)O",
    "C[N+](C)(C)CCO",
    "C[N+](C)(C)C",
    "CC[N+](CC)(CC)CC",
    "CCCC[N+](CCCC)(CCCC)CCCC",
};

// The metals of salts, by atomic number: the alkali and alkaline earth metals, aluminium, zinc and silver.
inline constexpr std::array kSaltMetals{3, 11, 12, 13, 19, 20, 30, 37, 38, 47, 55, 56};

}  // namespace ged
