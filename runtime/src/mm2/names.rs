//! The names that the game's numbers have in every copy of it. Generated code, assembly, `xref` and
//! movies all take them from here. Some rest on context and on published notes; see `docs/mm2.md`.

use super::{Bits, Class, Field, Race, Service, Sex, Skill, Status, Variable};

/// A type whose constants the tools know by name.
pub trait Named: Copy + PartialEq + 'static {
    /// Each constant with its identifier. Assembly and movies write that in lower case.
    const NAMES: &'static [(&'static str, Self)];

    /// The identifier of the constant for this, if there is one.
    fn name(self) -> Option<&'static str> {
        Self::NAMES.iter().find(|named| named.1 == self).map(|named| named.0)
    }
}

macro_rules! names {
    ($($type:ident, $doc:literal, $make:path { $($name:ident $number:tt,)+ })+) => {$(
        impl $type {
            $(
                #[doc = concat!($doc, " ", stringify!($number), ".")]
                pub const $name: $type = $make($number);
            )+
        }

        impl Named for $type {
            const NAMES: &'static [(&'static str, $type)] = &[$((stringify!($name), $type::$name)),+];
        }
    )+};
}

const fn field((base, width): (u8, u8)) -> Field {
    Field::at(base, width)
}

const fn bit((byte, mask): (u8, u8)) -> Bits {
    Field::at(byte, 1).bits(mask)
}

names! {
    Service, "Selector", Service {
        INN 0x01, TRAINING 0x02, TAVERN 0x03, TEMPLE 0x04, MAGE_GUILD 0x05, SMITH 0x06,
        SKILL_REMOVAL 0x07, ARENA 0x08, CIRCUS 0x64, TELEPORTER 0x7E, AMBUSH 0x7F, SLIDE_TRAP 0x80,
        WEAPON_RACK 0x81, BOW_RACK 0x82, ARMOUR_RACK 0x83, HOARDALL_QUEST 0xC9, SLAYER_QUEST 0xCA,
        GOLD_FOR_EXPERIENCE 0xCB, PARTY_GOLD_FOR_EXPERIENCE 0xCC, GEMS_FOR_EXPERIENCE 0xCD,
        BUY_HIT_POINTS 0xCE, TIME_MACHINE 0xCF, JOKE 0xE2, ENDGAME 0xFD,
    }
    Skill, "Skill", Skill {
        ARMS_MASTER 1, ATHLETE 2, CARTOGRAPHER 3, CRUSADER 4, DIPLOMAT 5, GAMBLER 6, GLADIATOR 7,
        HERO 8, LINGUIST 9, MERCHANT 10, MOUNTAINEER 11, NAVIGATOR 12, PATHFINDER 13, PICKPOCKET 14,
        SOLDIER 15,
    }
    Class, "Class", Class {
        KNIGHT 0, PALADIN 1, ARCHER 2, CLERIC 3, SORCERER 4, ROBBER 5, NINJA 6, BARBARIAN 7,
    }
    Race, "Race", Race { HUMAN 0, ELF 1, DWARF 2, GNOME 3, HALF_ORC 4, }
    Sex, "Sex", Sex { MALE 0, FEMALE 1, }
    Status, "Status", Status { WELL 0, DEAD 0x81, STONE 0x82, ERADICATED 0xFF, }
    Variable, "Variable", Variable {
        HIRELING_FREE_24 0x00, HIRELING_FREE_25 0x01, HIRELING_FREE_26 0x02, HIRELING_FREE_27 0x03,
        HIRELING_FREE_28 0x04, HIRELING_FREE_29 0x05, HIRELING_FREE_30 0x06, HIRELING_FREE_31 0x07,
        HIRELING_FREE_32 0x08, HIRELING_FREE_33 0x09, HIRELING_FREE_34 0x0A, HIRELING_FREE_35 0x0B,
        HIRELING_FREE_36 0x0C, HIRELING_FREE_37 0x0D, HIRELING_FREE_38 0x0E, HIRELING_FREE_39 0x0F,
        HIRELING_FREE_40 0x10, HIRELING_FREE_41 0x11, HIRELING_FREE_42 0x12, HIRELING_FREE_43 0x13,
        HIRELING_FREE_44 0x14, HIRELING_FREE_45 0x15, HIRELING_FREE_46 0x16, HIRELING_FREE_47 0x17,
        LEVITATING 0x23, WATER_TRANSMUTED 0x27, AIR_TRANSMUTED 0x28, FIRE_TRANSMUTED 0x29,
        EARTH_TRANSMUTED 0x2A, EAGLE_EYE_STEPS 0x2B, WIZARD_EYE_STEPS 0x2C,
        PEGASUS_PAID_THIS_YEAR 0x32, TUNDARA_LEVER 0x33, MET_GWYNDON 0x3B, MURRAY_ROBBED 0x3C,
        SMALL_MOON_GIFT_TAKEN 0x3D, LARGE_MOON_GIFT_TAKEN 0x3E, ERA 0x84,
    }
    Bits, "Byte and mask", bit {
        CURSED (38, 0x01), SILENCED (38, 0x02), DISEASED (38, 0x04), POISONED (38, 0x08),
        ASLEEP (38, 0x10), PARALYSED (38, 0x20), UNCONSCIOUS (38, 0x40), DEAD_OR_WORSE (38, 0x80),
        MET_CORAK (121, 0x01), GUILD_MIDDLEGATE (121, 0x02), GUILD_ATLANTIUM (121, 0x04),
        GUILD_TUNDARA (121, 0x08), GUILD_VULCANIA (121, 0x10), GUILD_SANDSOBAR (121, 0x20),
        MET_PEGASUS (121, 0x40), PLUS (121, 0x80),
        CLASS_QUEST_DONE (122, 0x01), BOTH_WIZARDS_FREED (122, 0x02), EVIL_CODE_1 (122, 0x04),
        EVIL_CODE_2 (122, 0x08), GOOD_CODE_1 (122, 0x10), GOOD_CODE_2 (122, 0x20),
        YEKOP_FREED (122, 0x40), YBMUG_FREED (122, 0x80),
        GOBLET_QUEST (123, 0x01), SENT_TO_NORDONNA (123, 0x02), SONS_QUEST (123, 0x04),
        SONS_FREED (123, 0x08), NORDONNA_DONE (123, 0x10), SPAZ_TWIT_BEATEN (123, 0x80),
        FOR_SLAYER (124, 0x01), TARGET_SLAIN (124, 0x02), LORD_QUEST_OPEN (124, 0x04),
        HOARDALL_DONE (124, 0x08), SLAYER_DONE (124, 0x10), SLITHERING_ENVOY_SLAIN (124, 0x20),
        CRAWLING_ENVOY_SLAIN (124, 0x40), WINGED_ENVOY_SLAIN (124, 0x80),
        DOLL_GIVEN (125, 0x01), FEELS_LIKE_WINNER (125, 0x02), CRUISE_BOOKED (125, 0x04),
        ON_CRUISE (125, 0x08), RESORT_GUEST (125, 0x10), DAWN_SLAIN (125, 0x20),
        GLASS_BROKEN (125, 0x40), ARRESTED (125, 0x80),
        GREEN_WIN_1 (126, 0x01), GREEN_WIN_2 (126, 0x02), GREEN_WIN_3 (126, 0x04),
        YELLOW_WIN_1 (126, 0x08), YELLOW_WIN_2 (126, 0x10), YELLOW_WIN_3 (126, 0x20),
        RED_WIN_3 (127, 0x01), BLACK_WIN_1 (127, 0x02), BLACK_WIN_2 (127, 0x04),
        BLACK_WIN_3 (127, 0x08), STOLE_TREASURE (127, 0x10), RED_WIN_1 (127, 0x20),
        RED_WIN_2 (127, 0x40),
        PEABODY_QUEST (128, 0x01), MAY_TIME_TRAVEL (128, 0x02), HORVATH_SLAIN (128, 0x04),
        DRUID_QUEST (128, 0x08), HAART_QUEST (128, 0x10), BLACK_CROWN_REWARDED (128, 0x20),
        CHOSEN_ONE (129, 0x01), KALOHN_SAVED (129, 0x02), GAME_WON (129, 0x08),
        QUEEN_CONVINCED (129, 0x10), KNOWS_PASSWORD (129, 0x20), MURRAY_QUEST (129, 0x40),
        MURRAY_DONE (129, 0x80),
    }
    Field, "Offset and width", field {
        SPELL_POINTS (88, 2), MAX_SPELL_POINTS (90, 2), GEMS (92, 2), HIT_POINTS (94, 2),
        BASE_MAX_HIT_POINTS (96, 2), EXPERIENCE (98, 4), GOLD (102, 4), MAX_HIT_POINTS (116, 2),
        NAME_1 (0, 1), NAME_2 (1, 1), NAME_3 (2, 1), NAME_4 (3, 1), NAME_5 (4, 1), NAME_6 (5, 1),
        NAME_7 (6, 1), NAME_8 (7, 1), NAME_9 (8, 1), NAME_10 (9, 1), NAME_11 (10, 1), TOWN (11, 1),
        SEX (12, 1), BASE_ALIGNMENT (13, 1), RACE (14, 1), CLASS (15, 1), BASE_MIGHT (16, 1),
        BASE_INTELLECT (17, 1), BASE_PERSONALITY (18, 1), BASE_SPEED (19, 1), BASE_ACCURACY (20, 1),
        BASE_LUCK (21, 1), RESIST_MAGIC (22, 1), RESIST_FIRE (23, 1), RESIST_ELECTRICITY (24, 1),
        RESIST_COLD (25, 1), RESIST_ENERGY (26, 1), RESIST_SLEEP (27, 1), RESIST_POISON (28, 1),
        RESIST_ACID (29, 1), THIEVERY (30, 1), ARMOUR_BONUS (31, 1), BASE_LEVEL (32, 1),
        AGE (33, 1), AGE_DAYS (34, 1), BASE_SPELL_LEVEL (35, 1), ARMOUR_CLASS (36, 1), FOOD (37, 1),
        STATUS (38, 1), BASE_ENDURANCE (39, 1), WORN_ITEM_1 (40, 1), WORN_ITEM_2 (41, 1),
        WORN_ITEM_3 (42, 1), WORN_ITEM_4 (43, 1), WORN_ITEM_5 (44, 1), WORN_ITEM_6 (45, 1),
        WORN_CHARGES_1 (46, 1), WORN_CHARGES_2 (47, 1), WORN_CHARGES_3 (48, 1),
        WORN_CHARGES_4 (49, 1), WORN_CHARGES_5 (50, 1), WORN_CHARGES_6 (51, 1),
        WORN_FLAGS_1 (52, 1), WORN_FLAGS_2 (53, 1), WORN_FLAGS_3 (54, 1), WORN_FLAGS_4 (55, 1),
        WORN_FLAGS_5 (56, 1), WORN_FLAGS_6 (57, 1), PACK_ITEM_1 (58, 1), PACK_ITEM_2 (59, 1),
        PACK_ITEM_3 (60, 1), PACK_ITEM_4 (61, 1), PACK_ITEM_5 (62, 1), PACK_ITEM_6 (63, 1),
        PACK_CHARGES_1 (64, 1), PACK_CHARGES_2 (65, 1), PACK_CHARGES_3 (66, 1),
        PACK_CHARGES_4 (67, 1), PACK_CHARGES_5 (68, 1), PACK_CHARGES_6 (69, 1),
        PACK_FLAGS_1 (70, 1), PACK_FLAGS_2 (71, 1), PACK_FLAGS_3 (72, 1), PACK_FLAGS_4 (73, 1),
        PACK_FLAGS_5 (74, 1), PACK_FLAGS_6 (75, 1), WEAPON_DICE_1 (76, 1), WEAPON_DICE_2 (77, 1),
        WEAPON_DICE_3 (78, 1), WEAPON_DICE_4 (79, 1), SKILLS (80, 1), SPELLS_KNOWN_1 (81, 1),
        SPELLS_KNOWN_2 (82, 1), SPELLS_KNOWN_3 (83, 1), SPELLS_KNOWN_4 (84, 1),
        SPELLS_KNOWN_5 (85, 1), SPELLS_KNOWN_6 (86, 1), SPELL_POINTS_HIGH (88, 1),
        SPELL_POINTS_LOW (89, 1), MAX_SPELL_POINTS_HIGH (90, 1), MAX_SPELL_POINTS_LOW (91, 1),
        GEMS_HIGH (92, 1), GEMS_LOW (93, 1), HIT_POINTS_HIGH (94, 1), HIT_POINTS_LOW (95, 1),
        BASE_MAX_HIT_POINTS_HIGH (96, 1), BASE_MAX_HIT_POINTS_LOW (97, 1), EXPERIENCE_HIGH (98, 1),
        EXPERIENCE_THIRD (99, 1), EXPERIENCE_SECOND (100, 1), EXPERIENCE_LOW (101, 1),
        GOLD_HIGH (102, 1), GOLD_THIRD (103, 1), GOLD_SECOND (104, 1), GOLD_LOW (105, 1),
        ALIGNMENT (106, 1), MIGHT (107, 1), INTELLECT (108, 1), PERSONALITY (109, 1),
        SPEED (110, 1), ACCURACY (111, 1), LUCK (112, 1), LEVEL (113, 1), SPELL_LEVEL (114, 1),
        ENDURANCE (115, 1), MAX_HIT_POINTS_HIGH (116, 1), MAX_HIT_POINTS_LOW (117, 1),
        MEALS_EATEN_1 (118, 1), MEALS_EATEN_2 (119, 1), LORD_QUEST_TARGET (120, 1),
        STANDING (121, 1), CLASS_QUEST (122, 1), ERRANDS (123, 1), LORD_QUESTS (124, 1),
        TRAVELS (125, 1), ARENA_WINS_1 (126, 1), ARENA_WINS_2 (127, 1), FAVOURS (128, 1),
        STORY (129, 1),
    }
}
