package tools;

/** Like Lombok's. */
@interface Generated {
}
