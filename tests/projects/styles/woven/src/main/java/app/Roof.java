package app; // not in the program

import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;

@Aspect
public class Roof {
    @Around("execution(* app.Floors.above(..))")
    public Object cap(ProceedingJoinPoint call) throws Throwable {
        int floor = (Integer) call.proceed(); // ran by isLeftAlone, isCapped
        if (floor > 9) {
            floor = 9; // ran by isCapped
        }
        return floor;
    }
}
